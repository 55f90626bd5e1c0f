# How a sentence closes over a fact that is not known. `graph/lang/blanks.py` reads these.

# Regular expressions for the words beside the blank.
title_before: 尊敬的|亲爱的|敬爱的
title_after: (?:先生|女士|小姐|老师|同学)(?:[/／或](?:先生|女士|小姐))?
is: (?<![因认以成作])(?:是|为)
names: 是
leads_to: 祝|为|给|帮|向|替|到|于|至|在|从|由|用|往|超过|不足|满|共|约|需|需要|还有|还剩|剩余|第|[¥￥$]
unit: 元|块|天|日|号|小时|分钟|个|件|次|折|积分|分|%
owns: 的
greets: 您好|你好

# What is said instead.
you: 您
your: 您的
is_unknown: 暂未查到
unknown: （暂未查到）
