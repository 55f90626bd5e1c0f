name: shop
description: An online shop. It answers from the FAQ, gets things done on the customer's own order, or fetches a person.
start: triage

limits: {asks: 2, misses: 2, fruitless: 3, proofs: 3, corrections: 5, steps: 50}

teams: [frontline, experts, management]
# The first row that fits wins. Otherwise a ticket goes to its request's team, or to the front line.
dispatch:
  - {when: [{intent: high_risk}, {urgency: critical}], team: management}
  - {when: {intent: complaint}, team: experts}
  - {when: {intent: refund, urgency: high}, team: experts}
  - {when: {intent: refund, category: [珠宝, 奢侈品, jewellery, luxury]}, team: experts}

details:
  order: {label: detail.order, takes: [order, number], ask: ask.order, again: ask.order_again}
  tracking: {label: detail.tracking, takes: tracking}
  parcel: {label: detail.parcel, any_of: [order, tracking], ask: ask.parcel, again: ask.parcel_again}
  phone: {label: detail.phone, takes: phone}
  product: {label: detail.product, takes: product}
  address: {label: detail.address, takes: address, free_text: 8, ask: ask.address, again: ask.address_again}
  invoice_title:
    label: detail.invoice_title
    pattern: >-
      (?xi) (个人)(?:的?(?:抬头|发票|普票)|的\W*$)
      | (?: 抬头(?!发票|的)(?:(?:就|请|要)?[是为写填开用改]+[成为]?\s*:?|\s*:|\s|(?=\w{2,30}公司|个人)) | 开给(?!我) | made\ out\ to )
        \s* (?!(?:公司|单位|企业)的?(?:\W|$)|错) ([^,。;!?\n]{2,}?) \s* (?=[,。;!?\n]|税号|纳税人|$)
      | (?:^|[\s,:]) (?:公司名称?|改成|是)* ((?:(?![开改]|发票|抬头)[\w()]){2,40}有限(?:责任)?公司)
    free_text: 2
    vague: '[我要是开给的吧个改成]*(?:公司|单位|企业|专票|普票|增值税)(?:抬头|发票|[的吧])*|(?:a|my|for|the)*(?:company|business)'
    choices: [offer.personal_invoice]
    ask: ask.invoice_title
    again: ask.invoice_title_again
  tax_id: {label: detail.tax_id, pattern: '(?i)(?:税号|识别号|信用代码|tax (?:id|number)|vat)[^a-z\d]{0,4}(?:is )?([a-z\d]{9,20})|\b(9[1-3]\d{6}[A-Z\d]{10})\b'}
  email: {label: detail.email, pattern: '[A-Za-z\d][A-Za-z\d._+-]{0,63}@[A-Za-z\d-]+(?:\.[A-Za-z\d-]+)+'}
  exchange_for:
    label: detail.exchange_for
    pattern: '(?i)(?:换[成为](?![退换])|换一?[个件双只台条](?=[^,。;!?\s吧啊呀可行]{2})|(?:exchange|swap) .{0,30}?for )([^,。;!?\n]+)'
  # What a guest gives to prove that an order is theirs.
  proof: {label: detail.proof, takes: phone, pattern: '(?<![\d-])\d{4}(?![\d-]| \d)'}
  ticket: {label: detail.ticket}

intents:
  high_risk: {title: intent.high_risk, offer: offer.high_risk, urgency: critical}
  human: {title: intent.human, offer: offer.person}
  refund: {title: request.refund, request: refund}
  complaint: {title: intent.complaint, offer: offer.complaint, urgency: high}
  logistics: {title: request.track, request: track}
  account: {title: intent.account}
  consult: {title: intent.consult}

requests:
  track:
    intent: logistics
    title: request.track
    offer: offer.track
    needs: [parcel]
    tool: shop.tracking
    chases: [track, hurry]
    repeatable: true
  hurry:
    intent: logistics
    title: request.hurry
    offer: offer.hurry
    needs: [parcel]
    tool: shop.action
    approval: false
    states: [paid, shipped]
    instead: {delivered: track}
    chases: [track, hurry, latest]
    repeatable: true
  change_address:
    intent: logistics
    title: request.change_address
    offer: offer.change_address
    needs: [order, address]
    tool: shop.action
    approval: false
    states: [unpaid, paid]
    repeatable: true
  cancel:
    intent: refund
    title: request.cancel
    offer: offer.cancel
    needs: [order]
    tool: shop.action
    moves_money: true
    approval_unless: {order.state: unpaid}
    states: [unpaid, paid]
    instead: {shipped: return, delivered: return}
    chases: [refund, return]
  refund:
    intent: refund
    title: request.refund
    offer: offer.refund
    needs: [order]
    tool: shop.action
    moves_money: true
    states: [paid, shipped, delivered, returning]
    instead: {unpaid: cancel}
    chases: [cancel, return]
  return:
    intent: refund
    title: request.return
    offer: offer.return
    needs: [order]
    tool: shop.action
    moves_money: true
    states: [shipped, delivered]
    instead: {unpaid: cancel, paid: cancel}
    chases: [cancel, refund]
  exchange:
    intent: refund
    title: request.exchange
    offer: offer.exchange
    needs: [order]
    optional: [exchange_for]
    tool: shop.action
    states: [delivered]
    instead: {unpaid: cancel, paid: cancel, shipped: track}
  price_protection:
    intent: refund
    title: request.price_protection
    offer: offer.price_protection
    needs: [order]
    tool: shop.action
    moves_money: true
    states: [paid, shipped, delivered]
  invoice:
    intent: consult
    title: request.invoice
    offer: offer.invoice
    needs: [order, invoice_title]
    optional: [tax_id, email]
    tool: shop.action
    approval: false
    states: [paid, shipped, delivered]
  status:
    intent: refund
    title: request.status
    offer: offer.status
    needs: [order]
    chases: any
menu: [track, refund, change_address]

nodes:
  triage:
    type: condition
    cases:
      button: {cause: button}
      not_helped: {cause: not_helped}
      too_late: {cause: too_late}
      none_of_these: {cause: none_of_these}
      risk: {intent: high_risk, sure: true}
      person: {intent: human, sure: true}
      faq: {plain: true}
      complaint: {intent: complaint, sure: true}
      request: {mode: do, sure: true}
      either: {mode: unclear, sure: true}
    next:
      button: button
      not_helped: not_helped
      too_late: too_late
      none_of_these: miss
      risk: risk
      person: person
      faq: faq
      complaint: complaint
      request: earlier_ticket
      either: suggest
      default: faq

  # Questions
  faq:
    type: knowledge
    next: {answered: end, needs_person: marked, not_helped: not_helped, default: how_to_word}
  how_to_word:
    type: condition
    cases:
      confirm_first: {sure: false, confidence: {at_least: 0.4}, intent: [high_risk, human, complaint]}
      with_tools: {model: true, signed_in: true, shop: true}
    next: {confirm_first: suggest, with_tools: reason, default: word}
  word:
    type: model
    next: {answered: end, need_human: model_wants_person, unanswered: suggest}
  reason:
    type: reason
    next: {answered: end, need_human: model_wants_person, unanswered: suggest}
  suggest:
    type: suggest
    next: {offered: end, nothing: no_answer, too_often: unclear}
  no_answer:
    type: condition
    cases:
      account: {intent: account, sure: true}
    next: {account: account, default: miss}
  miss:
    type: miss
    next: {said: end, too_often: misses}

  # Requests
  earlier_ticket:
    type: chase
    next: {reported: end, none: which_order}
  which_order:
    type: ask
    only: [order, parcel]
    max_visits: 3
    on_failure: no_details
    next: {complete: same_ticket, gave_up: no_details}
  same_ticket:
    type: chase
    next: {reported: end, none: order}
  order:
    type: order
    next:
      found: order_state
      skipped: details
      not_found: which_order
      unverified: unverified
      unavailable: shop_unavailable
  order_state:
    type: order_state
    next: {allowed: details, refused: end}
  details:
    type: ask
    next: {complete: work, gave_up: no_details}
  work:
    type: condition
    cases:
      tracking: {tool: tracking}
      read: {tool: read}
      write: {tool: write}
    next: {tracking: tracking, read: look_up, write: confirm, default: dispatch}
  tracking:
    type: tracking
    next: {answered: end, disputed: not_received, unavailable: shop_unavailable}
  look_up:
    type: tool
    next: {done: end, failed: shop_unavailable}
  confirm:
    type: confirm
    next: {yes: dispatch, no: left_alone, gave_up: unclear}
  left_alone: {type: reply, say: talk.cancelled, next: end}
  dispatch:
    type: dispatch
    next: approval
  approval:
    type: approval
    next: {needed: review, not_needed: act}
  review:
    type: review
    next: {approved: who_acts, rejected: rejected}
  who_acts:
    type: condition
    cases:
      tool: {tool: write}
      enquiry: {request: [track, status, hurry]}
    next: {tool: approved_starting, enquiry: handled, default: approved}
  approved_starting: {type: reply, kind: ticket, say: ticket.approved_starting, next: act}
  act:
    type: tool
    on_failure: by_hand
    next: {done: done, failed: by_hand}
  by_hand:
    type: review
    say: ticket.action_failed
    suggest: suggest.by_hand
    next: {approved: handled, rejected: rejected}

  # Outcomes
  done: {type: reply, kind: ticket, say: ticket.done, next: follow_up}
  approved: {type: reply, kind: ticket, say: ticket.approved, next: follow_up}
  handled: {type: reply, kind: ticket, say: ticket.handled, next: follow_up}
  rejected: {type: reply, kind: ticket, say: ticket.rejected, next: follow_up}
  follow_up:
    type: follow_up
    next: {solved: rating, unsolved: reopened, silence: end}
  rating: {type: reply, kind: rating, say: rating.ask, next: end}

  # People
  button: {type: handoff, reason: button}
  person: {type: handoff, reason: requested}
  marked: {type: handoff, reason: needs_person}
  account: {type: handoff, reason: account}
  misses: {type: handoff, reason: misses}
  unclear: {type: handoff, reason: unclear}
  not_helped: {type: handoff, reason: not_helped}
  too_late: {type: handoff, reason: too_late}
  no_details: {type: handoff, reason: no_details}
  unverified: {type: handoff, reason: unverified}
  model_wants_person: {type: handoff, reason: model}
  risk: {type: handoff, reason: high_risk, ticket: true, next: {unattended: left_open, default: end}}
  complaint: {type: handoff, reason: complaint, ticket: true, next: {unattended: left_open, default: end}}
  shop_unavailable: {type: handoff, reason: shop_unavailable, ticket: true, next: {unattended: left_open, default: end}}
  not_received: {type: handoff, reason: not_received, ticket: true, next: {unattended: left_open, default: end}}
  reopened: {type: handoff, reason: not_solved, next: {unattended: left_open, default: end}}
  # The customer left the queue before anybody came, and the ticket must not be lost.
  left_open:
    type: review
    say: ticket.left_open
    suggest: suggest.left_open
    next: answered_later
  answered_later: {type: reply, kind: ticket, say: ticket.answered, next: end}
