# Small talk
talk.greeting: 您好，我在的。请问有什么可以帮您？
talk.thanks: 不客气，有需要随时找我。
talk.acknowledge: 好的，还有其他问题随时告诉我。
talk.yes: 好的，请告诉我您想咨询或办理什么。
talk.goodbye: 再见，祝您生活愉快。
talk.small_talk: 我是智能客服，可以解答购物问题，也能帮您查物流、办退换。请问需要什么帮助？
talk.cancel: 好的，有需要随时找我。
talk.cancelled: 好的，这次就不办理了。有需要随时找我。
talk.waiting: 好的，我在，您慢慢来。
talk.noted: 收到，{value} 已记下。请问需要我帮您做什么？
talk.noted_detail: "{label}记下了。"
talk.noted_words: 了解，情况记下了。
talk.invalid: 这个{label}看起来不对，请核对一下。
talk.too_long: "{label}最多 {most} 个字。"
talk.at_least: "{label}不能小于 {at_least}。"
talk.at_most: "{label}不能大于 {at_most}。"
talk.at_least_at_most: "{label}须在 {at_least} 到 {at_most} 之间。"
talk.what_failed: 抱歉给您添麻烦了。请告诉我是哪里遇到了问题？
talk.say_more: 请用一句话说说您遇到的问题，我来帮您看看。
talk.link: 链接收到了，不过我打不开它。请用文字说说您想问什么。
image.received: 图片收到了。请再用文字说一下遇到的问题，我好帮您处理。
image.kept: 图片收到了，会随您的申请一起提交。
image.attached: 图片收到了，已附在工单 {ticket.reference} 上。
video.received: 视频收到了。我看不了视频，请再用文字说一下遇到的问题，我好帮您处理。
video.kept: 视频收到了，会随您的申请一起提交。
video.attached: 视频收到了，已附在工单 {ticket.reference} 上。
file.received: 文件收到了。我打不开文件，请再用文字说一下您的需求，我好帮您处理。
file.kept: 文件收到了，会随您的申请一起提交。
file.attached: 文件收到了，已附在工单 {ticket.reference} 上。
file.voice: 抱歉，我听不了语音，麻烦您用文字说一下。

# When the bot is not sure
suggest.one: 想跟您确认一下，您的意思是“{choice}”吗？
suggest.several: 您是想问或办理下面哪一项？
suggest.likely: "如果您想问的是“{question}”：\n{answer}"
miss.unknown: 抱歉，这个问题我还答不上来。您可以换个说法再问，或者转人工客服。
miss.rephrase: 抱歉没猜对。您可以再说得具体一点，或者转人工客服。
answer.app_not_asked: （这里由应用 {app} 回答，测试时不会真的调用。）
answer.untranslated: "抱歉，这个问题我只有外文的答案，需要的话可以转人工客服。\n{answer}"
fault.remedies: 抱歉给您添麻烦了。您想怎么处理？也可以再说说具体情况，我帮您排查。

# Choices, in the customer's voice
offer.none: 都不是
offer.not_this: 不是
offer.person: 转人工客服
offer.high_risk: 情况紧急，请人工马上处理
offer.complaint: 我要投诉
offer.track: 帮我查物流
offer.hurry: 帮我催单
offer.change_address: 帮我改收货地址
offer.cancel: 帮我取消订单
offer.refund: 帮我申请退款
offer.return: 帮我申请退货
offer.exchange: 帮我申请换货
offer.price_protection: 帮我申请价保
offer.invoice: 帮我开发票
offer.status: 查我的申请进度
offer.repair: 帮我申请维修
offer.missing_item: 帮我申请补发
offer.install: 帮我预约安装
offer.reschedule: 帮我改配送时间
offer.change_contact: 帮我改收货人或电话
offer.change_invoice: 帮我修改发票
offer.invoice_status: 查我的发票
offer.order_details: 查看我的订单
offer.personal_invoice: 个人
offer.withdraw: 撤销申请
offer.withdraw_this: 撤销{ticket.subject}
offer.correct: 更正订单号
offer.one_more: 这一单也要办
offer.other_order: 选其他订单
offer.keep: 继续办理

# Names
intent.high_risk: 紧急问题
intent.human: 人工服务
intent.complaint: 投诉
intent.account: 账户问题
intent.consult: 咨询
request.track: 物流查询
request.hurry: 催单请求
request.change_address: 修改地址申请
request.cancel: 取消订单申请
request.refund: 退款申请
request.return: 退货退款申请
request.exchange: 换货申请
request.price_protection: 价保申请
request.invoice: 开票申请
request.status: 售后进度查询
request.repair: 维修申请
request.missing_item: 补发申请
request.install: 安装预约
request.reschedule: 改约配送申请
request.change_contact: 修改联系方式申请
request.change_invoice: 修改发票申请
request.return_parcel: 寄回快递登记
request.invoice_status: 发票查询
request.order_details: 订单查询
detail.order: 订单号
detail.tracking: 快递单号
detail.parcel: 订单号或快递单号
detail.phone: 手机号
detail.product: 商品型号
detail.address: 收货地址
detail.recipient: 收货人
detail.contact: 新的收货人或电话
detail.invoice_title: 发票抬头
detail.tax_id: 税号
detail.invoice_kind: 发票类型
detail.email: 邮箱
detail.invoice_change: 正确的发票抬头、税号或邮箱
detail.exchange_for: 想换的款式
detail.time: 方便的时间
detail.problem: 故障情况
detail.items: 涉及的商品
detail.amount: 申请金额
detail.return_tracking: 寄回的快递单号
detail.proof: 收货手机号后四位
detail.ticket: 工单号
order_state.unpaid: 待付款
order_state.paid: 待发货
order_state.shipped: 已发货
order_state.delivered: 已签收
order_state.returning: 退换货中
order_state.cancelled: 已取消
order_state.refunded: 已退款
status.asking: 等待补充信息
status.review: 正在等待客服处理
status.working: 正在办理
status.with_person: 人工客服跟进中
status.approved: 已通过审核
status.done: 已办理
status.rejected: 未通过审核
status.cancelled: 已撤销
status.closed: 已结束

# Asking
ask.detail: 请告诉我{label}。
ask.reminder: 您的{ticket.title}还差{label}，发给我就能继续。
ask.reminder_to_pick: 您的{ticket.title}是哪一笔订单？选一笔就能继续。
ask.order: 好的，我来帮您提交{ticket.title}。请发我订单号：它是一长串数字，在“我的订单”的订单详情里可以复制。
ask.order_again: 我还需要订单号才能继续。打开“我的订单”，点进这笔订单就能看到那串数字，下单的短信或邮件里也有。实在找不到也没关系，告诉我一声，我帮您转人工。
ask.parcel: 我来帮您看看。请发我订单号或快递单号：都是一长串数字，在“我的订单”的订单详情里可以复制。
ask.parcel_again: 我还需要订单号或快递单号才能查。打开“我的订单”，点进这笔订单就能看到，发货短信里也有。实在找不到就告诉我，我帮您转人工。
ask.pick_order: 请问是哪一笔订单？选一笔即可，也可以直接发订单号。
ask.pick_order_again: 请从下面选一笔订单。如果不在其中，请发我订单号。
ask.this_order: 是您正在看的这笔订单（订单号 {first}）吗？是的话请选它，或者发我其他订单号。
ask.same_order: 还是刚才那笔订单（订单号 {first}）吗？是的话请选它，否则请发我另一个订单号。
ask.address: 请发我新的收货地址，写明省市区、街道和门牌号。
ask.address_again: 我还需要完整的新地址，例如“某市某区某路 10 号 2 栋 301”。
ask.contact: 请发我新的收货人姓名或电话，两样都改就一起发来。
ask.time: 您希望安排在什么时间？例如“周六上午”。
ask.time_again: 请告诉我具体哪天、什么时段方便，例如“本周六下午两点以后”。
ask.problem: 请简单说说是什么故障，有照片也可以发来。
ask.items: 请问是哪件商品或配件？
ask.invoice_title: 发票抬头写什么？开给个人请选“个人”，开给单位请发单位全称和税号。
ask.invoice_title_again: 请发我发票抬头的全称，例如“某某科技有限公司”，有税号请一起发来。
ask.invoice_change: 请发我正确的发票抬头和税号；只改接收邮箱的话，发邮箱就行。
ask.proof: 为保护订单信息，请发我订单 {details.order} 收货手机号的后四位。
ask.proof_again: 为了不让别人查到您的订单，我需要核对收货手机号的后四位。登录后再来咨询则无需核对。
ask.proof_wrong: 订单号 {details.order} 和这个手机号没有对上。请再发一次手机号后四位；如果是订单号有误，请发正确的订单号。
ask.proof_parcel: 为保护订单信息，请发我这个包裹收货手机号的后四位。
ask.proof_wrong_parcel: 这个包裹和这个手机号没有对上。请再发一次手机号后四位。
confirm.request: "请确认，是否为您提交{ticket.title}？\n{goods}\n{ticket.details}"
confirm.goods: 商品：{order.title}（{order.price}）
confirm.go_ahead: 确认提交
confirm.leave_it: 先不办了

# Orders
order.not_found: 在您的账号下没有找到订单 {details.order}，请核对一下。
order.refused: 订单 {order.id}（{order.title}）{order.status}，无法提交{ticket.title}。需要请人工客服帮您看看吗？
order.instead: 订单 {order.id}（{order.title}）{order.status}，无法提交{ticket.title}。需要改为{instead}吗？
order.too_old: 订单 {order.id}（{order.title}）已超过 {days} 天，我这里无法提交{ticket.title}。您看怎么处理？
order.tracking: "订单 {order.id}（{order.title}）{order.status}。\n{parcel}\n{events}"
order.no_parcel: 订单 {order.id}（{order.title}）{order.status}，暂时没有物流信息。
order.told: "订单 {order.id}（{order.title}）{order.status}。\n{notes}"
order.no_notes: 我这里查不到更多相关记录。
order.address: 收货地址：{order.address}

# Tickets
ticket.untitled: 咨询
ticket.subject: "{title}（{label} {value}）"
ticket.detail: "{label}：{value}"
ticket.opened: 已为您提交{ticket.subject}，工单号 {ticket.reference}。客服处理后会在这里通知您。
ticket.corrected: "已更正工单 {ticket.reference}（{ticket.title}），客服会按新信息处理。\n{ticket.details}"
ticket.correct_what: 没关系，请把正确的信息发给我，我来更正工单 {ticket.reference}。
ticket.which_number: 收到，订单 {value}。是要更正刚才{ticket.title}的订单，还是这一单也要办？
ticket.added: "收到，已补充到工单 {ticket.reference}，客服处理时会看到。\n{added}"
ticket.escalated: 您的{ticket.subject}已升级给更高一级的同事处理，有结果会在这里通知您。
ticket.still_waiting: 抱歉让您久等了，您的{ticket.subject}仍在等待同事审核。
ticket.lapsed: 很抱歉，您的{ticket.subject}未能及时审核，工单 {ticket.reference} 已超时关闭。您可以重新申请，或转人工。
ticket.note: "关于您的{ticket.subject}：\n{note}"
ticket.approved_amount: 您的{ticket.subject}核准金额为 {amount}。
ticket.need_information: "处理您的{ticket.subject}还需要一点信息：\n{note}"
ticket.more_detail: 请再详细说明一下情况，有照片也可以发来。
ticket.informed: 收到，已补充到工单 {ticket.reference}，客服会继续处理。
ticket.starting: 正在为您办理{ticket.subject}，工单号 {ticket.reference}。
ticket.approved_starting: "您的{ticket.subject}已通过审核，正在办理。\n{ticket.note}"
ticket.approved: "您的{ticket.subject}已通过审核。\n{ticket.note}"
ticket.done: "您的{ticket.subject}已办理。\n{ticket.note}"
ticket.handled: "您的{ticket.subject}已由客服人工处理。\n{ticket.note}"
ticket.rejected: "很抱歉，您的{ticket.subject}未通过审核。\n{ticket.note}"
ticket.action_failed: 抱歉，您的{ticket.subject}未能确认办理成功，已交给客服人工核实，有结果会在这里通知您。
ticket.left_open: 您的{ticket.subject}已留作工单 {ticket.reference}，客服处理后会在这里回复您。
ticket.answered: "客服已处理您的工单 {ticket.reference}（{ticket.title}）。\n{ticket.note}"
ticket.withdraw: 要撤销{ticket.subject}吗？
ticket.withdraw_which: 要撤销哪一个申请？
ticket.withdrawn: 工单 {ticket.reference}（{ticket.title}）已撤销。
ticket.kept: 好的，申请继续办理，有结果会在这里通知您。
chase.hurried: 您的{subject}{status}，工单号 {reference}。我已帮您催办，有结果会在这里通知您。
chase.state: "您的{subject}{status}，工单号 {reference}。\n{note}"
follow_up.ask: 请问您的问题解决了吗？
follow_up.solved: 已解决
follow_up.unsolved: 未解决
rating.ask: 太好了。请为这次服务打个分吧（1 到 5 分）。
rating.ask_service: 请为这次服务打个分吧（1 到 5 分）。
rating.thanks: 感谢您的评价！
rating.sorry: 抱歉这次没让您满意，感谢您的反馈。

# Bills
bill.dated: "{total}（{date}）"
bill.higher: 您最近一期账单为 {new}，上一期为 {old}，多了 {by}。
bill.lower: 您最近一期账单为 {new}，上一期为 {old}，少了 {by}。
bill.same: 您最近一期账单为 {new}，上一期为 {old}，金额相同。
bill.line_new: "· 新增：{name}，{by}"
bill.line_gone: "· 本期不再有：{name}，{by}"
bill.line_changed: "· {name}：{old} → {new}，{by}"
bill.line_recounted: "· {name}：{old} → {new}（数量 {old_count} → {new_count}），{by}"
bill.other_lines: "· 其余 {count} 项较小的变动：合计 {by}"
bill.partly_explained: 除以上各项外还有 {by} 的差额，我从明细里看不出原因。
bill.not_explained: 我查不到能说明这笔差额的明细。
bill.other_difference: 您提到的是 {named}，但这两期账单实际相差 {by}。
bill.one_line: 您提到的 {named} 与“{name}”这一项的变动相符，两期账单合计相差 {by}。
bill.other_sum: 您提到的 {named}，我在这两期账单里没有找到。
bill.not_higher: 从这两期账单看，费用没有增加。
bill.not_lower: 从这两期账单看，费用没有减少。
bill.no_change: 我没有看到这两期之间有变动。
bill.cannot_compare: 我这里无法与上一期账单对比，所以说不准是哪里变了。
bill.ask_person: 可以转人工为您核对。

# Handing over, by reason
handoff.requested: 好的，正在为您转接人工客服。刚才的对话会一并转交，不用再重复。
handoff.high_risk: 您反映的情况很重要，已为您优先转接人工客服，请稍等。
handoff.complaint: 非常抱歉给您带来不好的体验。您的反馈已记录，正在为您转接人工客服。
handoff.needs_person: 正在为您转接人工客服，请稍等。
handoff.account: 账户问题需要人工核实，正在为您转接人工客服。
handoff.misses: 抱歉，这个问题我还是答不上来，正在为您转接人工客服。
handoff.unclear: 抱歉，我一直没能理解您的意思，正在为您转接人工客服。
handoff.not_helped: 抱歉没能帮您解决，正在为您转接人工客服。
handoff.no_details: 没关系，我请人工客服来帮您查，正在为您转接。
handoff.model: 这个问题需要人工客服来处理，正在为您转接。
handoff.unverified: 抱歉，我没能核实这笔订单，正在为您转接人工客服。
handoff.shop_unavailable: 抱歉，订单系统暂时查不到结果，正在为您转接人工客服。
handoff.not_received: 物流显示已签收，如果您没有收到，需要向快递核实。正在为您转接人工客服。
handoff.not_solved: 抱歉还没解决。工单已重新打开，正在为您转接人工客服。
handoff.too_late: 这笔申请我已无法直接修改，正在为您转接人工客服。
handoff.error: 抱歉，我这边出了点问题，正在为您转接人工客服。
handoff.reference: 工单号：{ticket.reference}

# For staff: what to do
suggest.requested: 先看上面的对话，再接着处理客户的问题。
suggest.high_risk: 立即联系客户，核实资金、账号或人身安全情况，必要时上报。
suggest.complaint: 先致歉安抚，了解经过，再给出处理办法。
suggest.needs_person: 这条知识标记为需要人工，请接着跟进。
suggest.account: 核实客户身份后处理账户问题。
suggest.misses: 知识库没有答案。请直接解答，并考虑补充知识。
suggest.unclear: 机器人没能理解，请先问清客户的需求。
suggest.not_helped: 之前的回答没有解决问题，请换个办法，不要重复。
suggest.no_details: 客户没能提供所需信息，请用账号或手机号帮忙查找订单。
suggest.model: 模型认为需要人工处理，请查看对话。
suggest.unverified: 客户未通过订单核验。核实身份前，请勿透露订单信息。
suggest.shop_unavailable: 店铺系统查询失败，请核实订单归属后人工处理。{ticket.error}
suggest.not_received: 物流显示已签收，客户可能没有收到。请向快递核实签收人和地点。
suggest.not_solved: 客户表示工单未解决，请了解原因后重新处理。
suggest.too_late: 客户想修改或撤销已处理的申请，请核实后人工处理。
suggest.error: 流程出错，请人工接手。{error}
suggest.open_review: 工单 {ticket.reference}（{ticket.title}）还在等待审核。
suggest.review: 请核实后决定。系统不会自动执行，通过后需要人工办理。
suggest.review_then_act: 订单归属已核实。通过后系统会自动办理。
suggest.by_hand: "{ticket.error}\n请到店铺后台核实并人工办理，办好后点通过。系统不会再次执行。"
suggest.left_open: 客户在接入前离开了排队。请处理，并在备注里答复客户。

# For staff: what has happened
staff.request: 【{ticket.title}】{words}
staff.handoff: 【{titles}】{words}
staff.image: （附件）
staff.needs: 还需要填写：{label}
staff.needs_proof: 客户未登录，请填写订单手机号的后四位
staff.wrong_proof: 订单号与手机号后四位不匹配
staff.has_ticket: 客户已有处理中的同类工单：{references}
staff.not_started: 流程已结束，没有生成工单
staff.write_failed: 自动办理失败：{error}
staff.amount_unsent: "核准金额为 {ticket.amount}，但 {tool} 的参数里没有这个金额，所以没有执行"
staff.not_approved: "审核超时，未获批准，所以没有执行 {tool}"
staff.overpaid: 店铺实际退款 {paid}，多于批准的 {ticket.amount}，请核实
staff.write_unknown: 自动办理结果不明，可能已经执行：{error}
tried.answered: 已用知识库回答：{question}
tried.worded: 模型回答：{reply}
tried.app: 应用 {app} 回答：{reply}
tried.suggested: 给出选项：{choices}
tried.missed: 没有答案：{text}
tried.asked: 询问{label} {times} 次，未得到
tried.unfinished: 尚未办完：{ticket.subject}
tried.ticket: 工单 {ticket.reference}：{ticket.subject}，{status}
tried.verified: 订单 {order} 属于已登录的客户
tried.verified_guest: 订单 {order} 已通过手机号核验
tried.unverified: 订单 {details.order} 未通过核验
tried.not_found: 客户账号下没有订单 {details.order}
tried.refused: 订单 {order.id} {order.status}，无法提交{ticket.title}
tried.too_old: 订单 {order.id} 已超过 {days} 天，未提交{ticket.title}
tried.tracked: 已告知订单 {order.id} 的物流（{order.status}）
tried.told: 已告知订单 {order.id} 的情况（{ticket.title}）
tried.shop_failed: 店铺系统出错：{error}
tried.tool_failed: 调用 {tool} 失败：{error}
tried.written: 已执行 {tool}
tried.undone: 已用 {tool} 回退
tried.undo_failed: 用 {tool} 回退失败：{error}
tried.confirmed: 客户已确认
tried.confirmed_by_agent: 由客服代客户发起
tried.corrected: 客户更正{label}：{old} → {new}
tried.chased: 客户催过进度
tried.approve: "{by} 通过 {note}"
tried.approved_amount: "{by} 批准 {amount} {note}"
tried.proposed: "{by} 拟批准 {amount}，超出其审批额度 {note}"
tried.reject: "{by} 驳回 {note}"
tried.escalate: "{by} 升级 {note}"
tried.request_info: "{by} 要求补充：{note}"
tried.timed_out: 超时未处理，自动升级
tried.lapsed: 审核超时，无人处理
tried.approved_by_timeout: 审核超时，按流程规则（不超过 {limit}）自动批准
tried.informed: 客户补充：{answer}
tried.not_informed: 客户没有回复
tried.see_chat: 客户已转人工，答复请看对话
tried.unsolved: 客户表示未解决
tried.bill: "已说明账单：{told}"
tried.charged_twice: 客户称被重复扣费，请核对支付记录

# Goods
product.list_separator: 、
product.clause_separator: ，
product.line: "{name}：{facts}"
product.fact: "{heading} {value}"
product.member_price: 会员价 {price}（原价 {list_price}）
product.members_only: 登录的会员另有会员价
product.promotion: 活动：{promotion}
product.no_promotion: 目前没有优惠活动
product.in_stock: 有货
product.stock_count: 有货，库存 {count} 件
product.sold_out: 暂时缺货
product.other_variants: 现在可选 {variants}
product.no_such: 没有{wanted}
product.not_stated: 抱歉，商品资料里没有写明 {name} 的“{facts}”，我不能确定，可以请人工客服帮您确认。
product.related: 资料里相关的有：{facts}
product.unknown: 未写明
product.not_now: 暂时查不到
product.unconfirmed: 实时价格和库存暂时查不到，请以商品页面为准。
product.lacking: 抱歉，店里暂时没有找到“{goods}”。
product.kinds: 店里有{kinds}等。您想看哪一类？
product.which_goods: 您想找什么样的商品？
product.see_kind: 看看{goods}
product.see_any: 随便看看
product.one_fits: 为您推荐这款：
product.these_fit: 为您推荐这几款：
product.some_fit: 合适的不少，先为您推荐这几款：
product.top_highest: 在售的里面，{heading}最高的是：
product.top_lowest: 在售的里面，{heading}最低的是：
product.unmet: 商品资料里没有写明哪款符合“{wanted}”，下面的供您参考：
product.none_fits: 抱歉，暂时没有找到符合“{wanted}”的商品。
product.no_other: 抱歉，暂时没有其他符合要求的了。
product.fits_sold_out: 符合要求的 {name} 暂时缺货。
product.instead: 可以先看看同类的：
product.which_kind: 您想看哪一类？
product.what_budget: 您的预算大概是多少？
product.up_to: "{amount} 以内"
product.over: "{amount} 以上"
product.which_value: "{heading}您想要哪种？"
product.differences: 它们的不同之处：
product.no_difference: 从商品资料看，它们没有区别：
product.highest: "{name} 的{heading}更高。"
product.lowest: "{name} 的{heading}更低。"
product.suits: 符合“{wanted}”的是 {name}。
product.label_price: 价格
product.label_promotion: 优惠
product.label_stock: 库存
product.label_description: 特点
product.fixed_price: 抱歉，价格我这边改不了，能用的优惠以店里的活动为准。
product.coupon_title: 优惠券
product.coupon_over: 满 {basket} 减 {amount}
product.coupon_any: 立减 {amount}
product.coupon_asking: 不过我可以为您申请一张{value} 的优惠券，请稍等。
product.coupon_issued: "{value} 的优惠券已发到您的账户。\n{message}"
product.coupon_code: "{value} 的优惠券已为您申请好，券码 {code}。\n{message}"
detail.coupon_value: 优惠券
detail.coupon_day: 发券日期
handoff.price: 更多的优惠我做不了主，为您转接人工客服。
handoff.bulk_order: 批量购买的价格需要人工客服来定，正在为您转接。
handoff.coupon_failed: 抱歉，优惠券没能确认发出，为您转接人工客服处理。
suggest.price: 客户已知道现有活动，仍希望更低的价格。请决定是否再给优惠。
suggest.bulk_order: 客户想批量购买。请确认数量、库存和报价。
suggest.coupon_failed: "{ticket.error}\n请先在店铺系统里查看这张券是否已发出，再决定是否补发。"
tried.products: 聊到的商品：{products}
