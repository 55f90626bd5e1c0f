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
  address:
    label: detail.address
    takes: address
    free_text: 8
    show_back: true
    ask: ask.address
    again: ask.address_again
  recipient: {label: detail.recipient, takes: recipient, free_text: 2, show_back: true, valid: '[^\d]{1,40}'}
  contact: {label: detail.contact, any_of: [recipient, phone], ask: ask.contact}
  time: {label: detail.time, takes: time, free_text: 2, show_back: true, ask: ask.time, again: ask.time_again}
  problem: {label: detail.problem, takes: trouble, free_text: 2, ask: ask.problem}
  # Part of an order, and part of its amount.
  items: {label: detail.items, takes: goods, free_text: 1, ask: ask.items}
  amount: {label: detail.amount, takes: amount, valid: '\d{1,9}(\.\d{1,2})?'}
  return_tracking: {label: detail.return_tracking, takes: return_tracking}
  invoice_title:
    label: detail.invoice_title
    takes: [company, person]
    free_text: 2
    show_back: true
    vague: '[我要是开给的吧个改成]*(?:公司|单位|企业|专票|普票|增值税)(?:抬头|发票|[的吧])*|(?:a|my|for|the)*(?:company|business)'
    choices: [offer.personal_invoice]
    ask: ask.invoice_title
    again: ask.invoice_title_again
  tax_id: {label: detail.tax_id, takes: [tax_id, number], valid: '[A-Za-z\d-]{9,20}'}
  email: {label: detail.email, takes: email}
  invoice_kind: {label: detail.invoice_kind, pattern: '专票|专用发票|普票|普通发票'}
  invoice_change: {label: detail.invoice_change, any_of: [invoice_title, tax_id, email], ask: ask.invoice_change}
  exchange_for: {label: detail.exchange_for, takes: replacement}
  # What a guest gives to prove that an order is theirs.
  proof: {label: detail.proof, takes: phone, pattern: '(?<![\d-])\d{4}(?![\d-]| \d)'}
  ticket: {label: detail.ticket}
  coupon_value: {label: detail.coupon_value}
  coupon_day: {label: detail.coupon_day}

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
    likely: [paid, shipped]
    tells: [delivery]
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
    instead: {delivered: track, returning: status}
    chases: [track, hurry, latest]
    repeatable: true
  change_address:
    intent: logistics
    title: request.change_address
    offer: offer.change_address
    needs: [order, address]
    optional: [recipient, phone]
    tool: shop.action
    approval: false
    states: [unpaid, paid]
    repeatable: true
  change_contact:
    intent: logistics
    title: request.change_contact
    offer: offer.change_contact
    needs: [order, contact]
    tool: shop.action
    approval: false
    states: [unpaid, paid, shipped]
    repeatable: true
  reschedule:
    intent: logistics
    title: request.reschedule
    offer: offer.reschedule
    needs: [order, time]
    tool: shop.action
    approval: false
    states: [unpaid, paid, shipped]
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
    optional: [items, amount, return_tracking]
    tool: shop.action
    moves_money: true
    states: [paid, shipped, delivered, returning]
    instead: {unpaid: cancel}
    window_days: 90
    chases: [cancel, return]
  repair:
    intent: consult
    title: request.repair
    offer: offer.repair
    needs: [order, problem]
    optional: [return_tracking]
    tool: shop.action
    states: [shipped, delivered]
    likely: [delivered]
    instead: {returning: status}
    remedy: true
    repeatable: true
  return:
    intent: refund
    title: request.return
    offer: offer.return
    needs: [order]
    optional: [items, return_tracking]
    tool: shop.action
    moves_money: true
    states: [shipped, delivered]
    instead: {unpaid: cancel, paid: cancel, returning: status}
    window_days: 90
    remedy: true
    chases: [cancel, refund]
  exchange:
    intent: refund
    title: request.exchange
    offer: offer.exchange
    needs: [order]
    optional: [exchange_for, items, return_tracking]
    tool: shop.action
    states: [delivered]
    instead: {unpaid: cancel, paid: cancel, shipped: track, returning: status}
    window_days: 90
    remedy: true
  missing_item:
    intent: logistics
    title: request.missing_item
    offer: offer.missing_item
    needs: [order, items]
    tool: shop.action
    states: [shipped, delivered]
    likely: [delivered]
    instead: {paid: track}
    window_days: 90
  install:
    intent: consult
    title: request.install
    offer: offer.install
    needs: [order, time]
    optional: [address, recipient, phone]
    tool: shop.action
    approval: false
    states: [paid, shipped, delivered]
    repeatable: true
  price_protection:
    intent: refund
    title: request.price_protection
    offer: offer.price_protection
    needs: [order]
    optional: [amount]
    tool: shop.action
    moves_money: true
    states: [paid, shipped, delivered]
    window_days: 90
  invoice:
    intent: consult
    title: request.invoice
    offer: offer.invoice
    needs: [order, invoice_title]
    optional: [tax_id, email, invoice_kind]
    tool: shop.action
    approval: false
    states: [paid, shipped, delivered]
  change_invoice:
    intent: consult
    title: request.change_invoice
    offer: offer.change_invoice
    needs: [order, invoice_change]
    optional: [invoice_kind]
    tool: shop.action
    approval: false
    states: [unpaid, paid, shipped, delivered]
    repeatable: true
  # For a return that was not made in this conversation. One that was takes the number itself.
  return_parcel:
    intent: refund
    title: request.return_parcel
    needs: [order, return_tracking]
    likely: [returning]
    repeatable: true

  # These only ask.
  invoice_status:
    intent: consult
    title: request.invoice_status
    offer: offer.invoice_status
    needs: [order]
    tool: shop.order
    tells: [invoice]
    chases: [invoice, change_invoice]
    repeatable: true
  order_details:
    intent: logistics
    title: request.order_details
    offer: offer.order_details
    needs: [order]
    tool: shop.order
    likely: [unpaid, paid, shipped]
    tells: [address, delivery]
    repeatable: true
  status:
    intent: refund
    title: request.status
    offer: offer.status
    needs: [order]
    tool: shop.order
    likely: [returning, cancelled, refunded]
    tells: [refund, after_sale]
    chases: any
menu: [track, refund, change_address]

nodes:
  triage:
    type: condition
    cases:
      button: {cause: button}
      not_fixed: {cause: [not_helped, none_of_these], fault: true}
      not_helped: {cause: not_helped}
      too_late: {cause: too_late}
      none_of_these: {cause: none_of_these}
      risk: {intent: high_risk, sure: true}
      person: {intent: human, sure: true}
      about_goods: {about_goods: true}
      faq: {plain: true}
      complaint: {intent: complaint, sure: true}
      request: {mode: do, sure: true}
      either: {mode: unclear, sure: true}
    next:
      button: button
      not_fixed: offer_remedies
      not_helped: not_helped
      too_late: too_late
      none_of_these: miss
      risk: risk
      person: person
      about_goods: product_answer
      faq: faq
      complaint: complaint
      request: earlier_ticket
      either: suggest
      default: faq

  # Questions
  faq:
    type: knowledge
    next: {answered: end, needs_person: marked, not_helped: offer_remedies, default: how_to_word}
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
      fault: {fault: true}
    next: {account: account, fault: offer_remedies, default: miss}
  offer_remedies:
    type: remedies
    next: {offered: end, nothing: not_helped}
  miss:
    type: miss
    next: {said: end, too_often: misses}

  # Goods
  product_answer:
    type: products
    next: {answered: end, unsure: product_model, bargain: product_coupon, pressed: product_price, bulk: product_bulk}
  product_model:
    type: reason
    orders: false
    history: false
    next: {answered: end, default: product_gap}
  product_gap: {type: products, model: false, next: end}
  product_coupon:
    type: coupon
    rules: []
    next: {issued: end, not_allowed: end, failed: product_coupon_failed}
  product_price: {type: handoff, reason: price}
  product_bulk: {type: handoff, reason: bulk_order}
  product_coupon_failed: {type: handoff, reason: coupon_failed}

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
      order: {tool: order}
      read: {tool: read}
      write: {tool: write}
      unchecked: {unchecked: true}
    next: {tracking: tracking, order: tell_order, read: look_up, write: confirm, unchecked: confirm, default: dispatch}
  tell_order:
    type: tell
    next: {answered: end, unavailable: shop_unavailable}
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
      enquiry: [{only_asks: true}, {request: hurry}]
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
