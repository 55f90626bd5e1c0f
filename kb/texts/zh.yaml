# What is wrong with an entry, whether it is imported or typed.
long_question: "有一个问法超过了 {most:,} 个字符"
long_answer: "答案超过了 {most:,} 个字符"
tier_first: "给所有客户的答案要写在第一个 [tier: ...] 之前"
ends_before_start: "截止日期 {end} 早于生效日期 {start}"
bad_rule: "看不出“{text}”是哪个渠道、站点或页面。渠道写 网页、公众号、小程序、微信客服、邮件 或 channel:名称，站点写成 shop.example.com，页面写成 /help/*"
too_many_rules: "渠道、站点和页面最多 {most} 个；可以用 /help/* 代表多个页面"
