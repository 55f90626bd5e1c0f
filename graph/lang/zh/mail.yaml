# In a mail, these stand for the texts of the same keys.
talk.greeting: 来信已收到。请回信说明您想咨询或办理的事。
talk.thanks: 不客气。如还有问题，欢迎随时来信。
talk.acknowledge: 好的。如还有问题，欢迎随时来信。
talk.cancel: 好的。如有需要，欢迎随时来信。
talk.cancelled: 好的，这次就不办理了。如有需要，欢迎随时来信。
talk.waiting: 好的，您方便时回复这封邮件即可。
talk.say_more: 来信已收到。请回信说明您遇到的问题。
miss.unknown: 抱歉，“{question}”我还答不上来。回信写“转人工”，客服会为您解答。
ticket.opened: 已为您提交{ticket.subject}，工单号 {ticket.reference}。客服处理后会发邮件通知您。
ticket.escalated: 您的{ticket.subject}已升级给更高一级的同事处理，有结果会发邮件通知您。
ticket.action_failed: 抱歉，您的{ticket.subject}未能确认办理成功，已交给客服人工核实，有结果会发邮件通知您。
ticket.left_open: 您的{ticket.subject}已留作工单 {ticket.reference}，客服处理后会回信给您。
ticket.kept: 好的，申请继续办理，有结果会发邮件通知您。
chase.hurried: 您的{subject}{status}，工单号 {reference}。我已帮您催办，有结果会发邮件通知您。
ask.proof_again: 为了不让别人查到您的订单，请回信告知收货手机号的后四位。
handoff.requested: 您的来信已转给人工客服，之前的邮件也一并转交了。
handoff.high_risk: 您反映的情况很重要，来信已优先转给人工客服。
handoff.complaint: 非常抱歉给您带来不好的体验。您的反馈已记录，并已转给人工客服。
handoff.needs_person: 您的来信已转给人工客服。
handoff.account: 账户问题需要人工核实，您的来信已转给人工客服。
handoff.misses: 抱歉，这个问题我还是答不上来，已转给人工客服。
handoff.unclear: 抱歉，我没能理解您的意思，来信已转给人工客服。
handoff.not_helped: 抱歉没能帮您解决，您的来信已转给人工客服。
handoff.no_details: 没关系，我已请人工客服帮您查。
handoff.model: 这个问题需要人工处理，您的来信已转给客服。
handoff.unverified: 抱歉，我没能核实这笔订单，已转给人工客服。
handoff.shop_unavailable: 抱歉，订单系统暂时查不到结果，您的来信已转给人工客服。
handoff.not_received: 物流显示已签收，如果您没有收到，需要向快递核实。您的来信已转给人工客服。
handoff.not_solved: 抱歉还没解决。工单已重新打开，并已转给人工客服。
handoff.too_late: 这笔申请我已无法直接修改，已转给人工客服。
handoff.error: 抱歉，我这边出了点问题，您的来信已转给人工客服。
