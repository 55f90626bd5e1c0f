name: helpdesk
description: >-
  A software help desk. Technical questions go to the knowledge base, billing to two look-ups and an explanation,
  outages, complaints and suggestions to a person. Billing needs a signed-in customer and the tools `subscription` and
  `last_invoice`; without them it goes to a person.
start: triage

dispatch:
  - {when: [{intent: high_risk}, {urgency: critical}], team: management}
  - {when: {intent: [complaint, billing, refund]}, team: experts}

details:
  order: {label: {zh: 单号, en: number}, takes: [order, number]}
  phone: {label: detail.phone, takes: phone}

intents:
  high_risk: {title: intent.high_risk, offer: offer.high_risk, urgency: critical}
  human: {title: intent.human, offer: offer.person}
  complaint: {title: intent.complaint, offer: offer.complaint, urgency: high}
  refund: {title: request.refund}
  account: {title: intent.account}
  consult:
    title: intent.consult
    # What the intents below should leave alone: one person's fault, a bug report, an upgrade.
    examples:
      - 反馈一个bug，筛选结果不对
      - 我想报告一个问题，附件预览不了
      - 新版本有个缺陷，日期显示错了
      - 我的客户端一打开就闪退
      - 我这边有个页面打不开
      - 导入的时候报错了
      - 我想升级到高级版
      - 希望把我们的套餐升一级
      - 想再加五个账号
      - 能不能批量导入联系人
      - I'd like to report a bug in the calendar
      - There's a glitch in the editor
      - One of my reports won't load
      - I'd like to upgrade to Pro
      - We want to move to a bigger plan
      - How do I add a user?
  outage:
    title: {zh: 服务中断, en: outage}
    offer: {zh: 系统整个用不了了, en: The whole service is down}
    description: reports that the service is down, or unusable for many people
    urgency: critical
    examples:
      - 系统挂了
      - 整个平台都瘫痪了
      - 服务器宕机了，快点恢复
      - 你们的服务是不是崩了
      - 后台崩溃了，马上找人看
      - 所有人都登不进去
      - 我们整个部门都打不开系统
      - 官网和后台全都访问不了
      - 线上业务全停了，十万火急
      - 生产环境出故障了，客户都在投诉
      - 全部接口都超时，业务中断了
      - 所有页面都是502
      - 同事们全都连不上，没法干活了
      - 系统又崩了，赶快修
      - 几十家门店都用不了，收不了款
      - 平台完全没法用，紧急
      - 网站挂了半个小时了
      - 全员掉线了
      - 全公司的账号都登录不了
      - 数据库连不上，整个系统停摆
      - 软件大面积故障，抓紧解决
      - The service is down
      - Your site is down for all of us
      - Nobody in our company can log in
      - Production is down, this is urgent
      - The whole system has crashed, fix it now
      - Is there an outage? Nothing loads for anyone
      - Every API call is failing and our business has stopped
      - None of our team can reach the app
  billing:
    title: {zh: 账单问题, en: billing question}
    offer: {zh: 查看我的套餐和账单, en: Show my plan and bill}
    description: asks about their own subscription, charges or bill
    examples:
      - 这个月为什么扣了这么多钱
      - 我的账单怎么比上个月贵
      - 帮我看下这期账单
      - 我现在用的是哪个套餐
      - 我的订阅什么时候续费
      - 上次扣费是多少钱
      - 账单金额好像不对
      - 这笔费用是怎么算出来的
      - 我的会员哪天到期
      - 下次什么时候扣款
      - 我们买了几个席位，每月多少钱
      - 查一下我的套餐和费用
      - 怎么比平时多收了几十块
      - 本期费用为啥涨了
      - 费用一下子高出一截
      - 这期突然多出一大笔费用
      - 月费怎么忽然变高了
      - 这次扣款是什么费用
      - 账单里多出来的一项是啥
      - 续费价格怎么变了
      - 上个月的账单是多少
      - 我们公司的订阅还剩多久
      - 是按年还是按月扣的费
      - 年费扣的金额和说好的不一样
      - 账单上的钱我没看懂
      - 扣费明细给我看一下
      - 我开的是专业版还是团队版
      - 我们用的什么套餐
      - 我这个账号是哪个版本的套餐
      - 套餐几号到期
      - 我的套餐还有多久过期
      - 订阅啥时候续
      - 看看我当前的套餐
      - 续费日期是几号
      - 我买的是什么套餐来着
      - 咋多收了88
      - 为啥扣了我360
      - 这次扣了1200是怎么回事
      - 多了40块是什么钱
      - 多扣钱了
      - 比上次贵了两百
      - 以前都是99，这回怎么129
      - 上期300这期450，差在哪
      - 钱扣少了
      - 这次只扣了60，是不是漏算了
      - 本月账单怎么变便宜了
      - 费用为什么降了
      - 怎么比上期少了三十
      - 你们的费用是不是算多了
      - 扣的钱数不对
      - 这个月的账单变贵了
      - 怎么多算了两个账号的费用
      - 同一笔费用收了两遍
      - 这个月的会员费扣重了
      - Why was I charged more this month?
      - What plan am I on?
      - When does my subscription renew?
      - Can you explain my last bill?
      - My invoice amount looks wrong
      - How much did you charge me last time?
      - How many seats are we paying for?
      - When is my next payment due?
      - My bill went up and I don't know why
      - The monthly cost suddenly jumped
      - There is a line on my invoice that I cannot place
      - Am I billed monthly or yearly?
      - The renewal cost more than last year
      - which plan are we on
      - tell me my plan
      - what is our current subscription
      - am I on the Pro plan or the Team plan
      - what plan is my account on
      - when does our plan expire
      - look up my subscription details
      - what date is my renewal
      - You overcharged us 40 dollars
      - Why did you take $120?
      - Our invoice is 35 higher than usual
      - It was 49 before and now it is 64
      - You took too much this time
      - Why is this bill lower than the last?
      - We paid less than usual this month, how come?
      - I think you undercharged us
      - The price dropped on my latest invoice
      - We were billed two times for March
      - There is a duplicate subscription charge
  suggestion:
    title: {zh: 产品建议, en: suggestion}
    offer: {zh: 我想提个建议, en: I have a suggestion}
    description: proposes a feature or an improvement
    examples:
      - 建议增加深色模式
      - 希望以后能支持批量导出
      - 提个建议，搜索最好能按时间筛选
      - 要是能加个快捷键就好了
      - 能不能考虑出一个安卓版
      - 我有个功能需求想反馈
      - 希望下个版本加上日历视图
      - 给你们产品提点意见
      - 建议把设置入口放明显一点
      - 强烈希望增加多人协作功能
      - It would be great to have a dark mode
      - "Feature request: export to PDF"
      - I suggest adding keyboard shortcuts
      - Please consider building a Linux app
      - I wish the search had filters
      - I have an idea for improving the editor

texts:
  zh:
    talk.greeting: 您好，我是智能客服。使用问题、套餐和账单都可以问我。
    talk.small_talk: 我是智能客服，可以解答使用问题、查询套餐和账单。请问需要什么帮助？
    handoff.outage: 很抱歉影响了您的使用。已按最高优先级上报，正在为您转接。
    handoff.suggestion: 谢谢您的建议，已为您记录，正在请同事来和您细聊。
    handoff.billing: 账单问题需要核实您的账户，正在为您转接人工客服。
    suggest.outage: 立即响应。确认影响范围和开始时间，并通知值班工程师。
    suggest.suggestion: 了解使用场景，并转给产品团队。
    suggest.billing: 核实账户后解释账单。{ticket.error}
    billing.summary: |-
      您当前的套餐是{results.subscription.plan}，下次续费日期为 {results.subscription.renews_on}。
      最近一期账单（{results.last_invoice.date}）金额为 {results.last_invoice.total}。
  en:
    talk.greeting: Hello, I'm the support assistant. Ask me about using the product, your plan or your bill.
    talk.small_talk: I'm an automated assistant. I can answer product questions and look up your plan and bill.
    handoff.outage: I'm sorry for the disruption. I've reported it with top priority and am putting you through.
    handoff.suggestion: Thank you for the idea. I've noted it and am bringing in a colleague to hear more.
    handoff.billing: Billing questions need a look at your account, so I'm connecting you to a person.
    suggest.outage: Respond at once. Find out who is affected and since when, and alert the engineer on call.
    suggest.suggestion: Ask about the use case and pass it to the product team.
    suggest.billing: Verify the account, then explain the bill. {ticket.error}
    billing.summary: |-
      You are on the {results.subscription.plan} plan, which renews on {results.subscription.renews_on}.
      Your last bill, dated {results.last_invoice.date}, came to {results.last_invoice.total}.

nodes:
  triage:
    type: condition
    cases:
      not_helped: {cause: not_helped}
      none_of_these: {cause: none_of_these}
      risk: {intent: high_risk, sure: true}
      outage: {intent: outage, sure: true}
      person: {intent: human, sure: true}
      faq: {plain: true}
      complaint: {intent: complaint, sure: true}
      suggestion: {intent: suggestion, sure: true}
      own_bill: {intent: billing, sure: true, signed_in: true}
      billing: {intent: [billing, refund], sure: true}
      # A few words and a figure are too little for the examples to be sure of.
      mischarged:
        text: {contains: [多扣了, 少扣了, 多收了, 少收了, 重复扣, overcharged, undercharged, charged twice, billed twice]}
    next:
      not_helped: not_helped
      none_of_these: miss
      risk: risk
      outage: outage
      person: person
      faq: faq
      complaint: complaint
      suggestion: suggestion
      own_bill: {parallel: [subscription, last_invoice], join: looked_up, merge: fail}
      billing: billing
      mischarged: whose_bill
      default: faq
  whose_bill:
    type: condition
    cases:
      own_bill: {signed_in: true}
    next:
      own_bill: {parallel: [subscription, last_invoice], join: looked_up, merge: fail}
      default: billing

  faq:
    type: knowledge
    next: {answered: end, needs_person: marked, not_helped: not_helped, default: word}
  word:
    type: model
    next: {answered: end, need_human: model_wants_person, unanswered: suggest}
  suggest:
    type: suggest
    next: {offered: end, nothing: miss, too_often: unclear}
  miss:
    type: miss
    next: {said: end, too_often: misses}

  subscription:
    type: tool
    tool: subscription
    optional: true
    arguments: {customer_id: "{customer.id}"}
    next: looked_up
  last_invoice:
    type: tool
    tool: last_invoice
    optional: true
    arguments: {customer_id: "{customer.id}"}
    next: looked_up
  looked_up:
    type: condition
    cases:
      both: {results.subscription.plan: {present: true}, results.last_invoice.total: {present: true}}
    next: {both: compare_bills, default: billing}
  compare_bills:
    type: bill
    say: billing.summary
    next: {answered: end, unanswered: end, disputed: billing, skipped: explain}
  explain:
    type: model
    knowledge: false
    prompt:
      task: Explain the customer's plan and last bill in answer to their question, from the tool results alone.
    next: {answered: end, need_human: billing, unanswered: summary}
  summary: {type: reply, kind: answer, say: billing.summary, next: end}

  person: {type: handoff, reason: requested}
  marked: {type: handoff, reason: needs_person}
  misses: {type: handoff, reason: misses}
  unclear: {type: handoff, reason: unclear}
  not_helped: {type: handoff, reason: not_helped}
  model_wants_person: {type: handoff, reason: model}
  risk: {type: handoff, reason: high_risk, ticket: true, next: {unattended: left_open, default: end}}
  outage: {type: handoff, reason: outage, ticket: true, next: {unattended: left_open, default: end}}
  complaint: {type: handoff, reason: complaint, ticket: true, next: {unattended: left_open, default: end}}
  suggestion: {type: handoff, reason: suggestion, ticket: true, next: {unattended: left_open, default: end}}
  billing: {type: handoff, reason: billing, ticket: true, next: {unattended: left_open, default: end}}
  left_open:
    type: review
    say: ticket.left_open
    suggest: suggest.left_open
    next: answered_later
  answered_later: {type: reply, kind: ticket, say: ticket.answered, next: end}
