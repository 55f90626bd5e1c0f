# What is wrong with an entry, whether it is imported or typed.
long_question: "a question is longer than {most:,} characters"
long_answer: "the answer is longer than {most:,} characters"
tier_first: "the answer for everybody must come before the first [tier: ...]"
ends_before_start: "it ends on {end}, before it starts on {start}"
bad_rule: '"{text}" is not a channel (web, wechat, miniprogram, wechat_kf, email or channel:NAME), a site such as shop.example.com, or a page such as /help/*'
too_many_rules: "give at most {most} channels, sites and pages; /help/* stands for many"
