# Small talk
talk.greeting: Hello! How can I help?
talk.thanks: You're welcome. I'm here if you need anything else.
talk.acknowledge: All right. Let me know if there's anything else.
talk.yes: All right. Tell me what you'd like to ask or have done.
talk.goodbye: Goodbye, and have a good day.
talk.small_talk: I'm the shop's automated assistant. I can answer questions, track a parcel or start a return. What do you need?
talk.cancel: No problem. I'm here if you need me.
talk.cancelled: All right, I won't go ahead with that. I'm here if you need anything else.
talk.waiting: I'm here. Take your time.
talk.noted: I've noted {value}. What can I do for you?
talk.noted_detail: Noted, thank you.
talk.noted_words: I see. I've noted that.
talk.invalid: That {label} doesn't look right. Please check it.
talk.too_long: The {label} can have up to {most} characters.
talk.at_least: The {label} must be at least {at_least}.
talk.at_most: The {label} can be at most {at_most}.
talk.at_least_at_most: The {label} must be from {at_least} to {at_most}.
talk.what_failed: Sorry about that. What is it that isn't working?
talk.say_more: Tell me in a sentence what you need, and I'll look into it.
talk.link: Thanks for the link. I can't open it, so please tell me in words what you'd like to know.
image.received: Thanks for the picture. Please tell me in a few words what the problem is.
image.kept: Thanks for the picture. It will go with your request.
image.attached: Thanks, I've attached the picture to ticket {ticket.reference}.
video.received: Thanks for the video. I can't watch it, so please tell me in a few words what the problem is.
video.kept: Thanks for the video. It will go with your request.
video.attached: Thanks, I've attached the video to ticket {ticket.reference}.
file.received: Thanks for the file. I can't open it, so please tell me in a few words what you need.
file.kept: Thanks for the file. It will go with your request.
file.attached: Thanks, I've attached the file to ticket {ticket.reference}.
file.voice: Sorry, I can't listen to voice messages. Please type what you need.

# When the bot is not sure
suggest.one: Just to be sure, do you mean "{choice}"?
suggest.several: Which of these do you mean?
suggest.likely: "If you mean \"{question}\":\n{answer}"
miss.unknown: Sorry, I don't know the answer to that. You can put it another way, or talk to a person.
miss.rephrase: Sorry I guessed wrong. You can tell me a little more, or talk to a person.
answer.app_not_asked: "(The app {app} would answer here. A test does not ask it.)"
answer.untranslated: "Sorry, I have this answer only in Chinese. You can ask for a person instead.\n{answer}"
fault.remedies: I'm sorry about that. What would you like us to do? You can also tell me more about what's wrong.

# Choices, in the customer's voice
offer.none: None of these
offer.not_this: No, something else
offer.person: Talk to a person
offer.high_risk: It's urgent, I need a person now
offer.complaint: I want to make a complaint
offer.track: Track my parcel
offer.hurry: Hurry my order
offer.change_address: Change my delivery address
offer.cancel: Cancel my order
offer.refund: I want a refund
offer.return: I want to return an item
offer.exchange: I want to exchange an item
offer.price_protection: Refund the price difference
offer.invoice: Send me an invoice
offer.status: Check on my request
offer.repair: I want it repaired
offer.missing_item: Send me what is missing
offer.install: Book an installation
offer.reschedule: Change my delivery time
offer.change_contact: Change the recipient or phone number
offer.change_invoice: Correct my invoice
offer.invoice_status: Check on my invoice
offer.order_details: Show my order
offer.personal_invoice: Personal
offer.withdraw: Withdraw it
offer.withdraw_this: Withdraw the {ticket.subject}
offer.correct: Correct the number
offer.one_more: This order too
offer.other_order: Pick another order
offer.keep: Keep it open

# Names
intent.high_risk: urgent report
intent.human: request for a person
intent.complaint: complaint
intent.account: account problem
intent.consult: question
request.track: parcel enquiry
request.hurry: request to hurry
request.change_address: address change
request.cancel: cancellation request
request.refund: refund request
request.return: return request
request.exchange: exchange request
request.price_protection: price protection claim
request.invoice: invoice request
request.status: progress enquiry
request.repair: repair request
request.missing_item: missing item claim
request.install: installation booking
request.reschedule: delivery time change
request.change_contact: contact change
request.change_invoice: invoice correction
request.return_parcel: return parcel notice
request.invoice_status: invoice enquiry
request.order_details: order enquiry
detail.order: order number
detail.tracking: tracking number
detail.parcel: order or tracking number
detail.phone: phone number
detail.product: product
detail.address: delivery address
detail.recipient: recipient
detail.contact: new recipient or phone number
detail.invoice_title: name on the invoice
detail.tax_id: tax number
detail.invoice_kind: kind of invoice
detail.email: email address
detail.invoice_change: right name, tax number or email address for the invoice
detail.exchange_for: exchange for
detail.time: preferred time
detail.problem: problem
detail.items: items
detail.amount: amount asked for
detail.return_tracking: return parcel's tracking number
detail.proof: last four digits of the phone number
detail.ticket: ticket
order_state.unpaid: not paid yet
order_state.paid: waiting to be shipped
order_state.shipped: on its way
order_state.delivered: delivered
order_state.returning: being returned
order_state.cancelled: cancelled
order_state.refunded: refunded
status.asking: waiting for more information
status.review: waiting for review
status.working: being carried out
status.with_person: with a person
status.approved: approved
status.done: done
status.rejected: declined
status.cancelled: withdrawn
status.closed: closed

# Asking
ask.detail: Please send me the {label}.
ask.reminder: To carry on with your {ticket.title}, I still need the {label}.
ask.reminder_to_pick: To carry on with your {ticket.title}, pick the order.
ask.order: I can help with that. What is your order number? It's the long number on the order's page under "My orders".
ask.order_again: I still need the order number. Open the order under "My orders", or look in your confirmation email or text. If you can't find it, say so and I'll get a person.
ask.parcel: I'll look into it. What is your order number or tracking number? Both are long numbers on the order's page under "My orders".
ask.parcel_again: I still need the order number or tracking number. Open the order under "My orders", or look in your shipping email. If you can't find it, say so and I'll get a person.
ask.pick_order: Which order is it? Pick one, or type its order number.
ask.pick_order_again: Please pick one of these orders. If it isn't here, type its order number.
ask.this_order: Is it the order that you're looking at, {first}? Pick it, or type another order number.
ask.same_order: Is it the same order, {first}? Pick it, or type another order number.
ask.address: What is the new delivery address? Please include the street, house number and city.
ask.address_again: I still need the full new address, with the house number, street and city.
ask.contact: Please send the new recipient's name, the new phone number, or both.
ask.time: Which day and time would suit you? For example, "Saturday morning".
ask.time_again: Please name a day and a time, such as "this Saturday after 2 pm".
ask.problem: What is wrong with it? A sentence will do, and a picture helps too.
ask.items: Which item or part is it?
ask.invoice_title: Who should the invoice be made out to? Pick "Personal", or send the company's name and tax number.
ask.invoice_title_again: Please send the full name for the invoice, and the tax number if there is one.
ask.invoice_change: Please send the right name and tax number for the invoice, or the email address if only that changes.
ask.proof: To keep orders private, please send the last four digits of the phone number on order {details.order}.
ask.proof_again: So that nobody else can see your order, I need the last four digits of its phone number. If you sign in, this check isn't needed.
ask.proof_wrong: Order number {details.order} and that phone number don't match. Please send the last four digits again, or the right order number.
ask.proof_parcel: To keep orders private, please send the last four digits of the phone number on this parcel.
ask.proof_wrong_parcel: That parcel and that phone number don't match. Please send the last four digits again.
confirm.request: "Shall I go ahead with this {ticket.title}?\n{goods}\n{ticket.details}"
confirm.goods: "Item: {order.title} ({order.price})"
confirm.go_ahead: Yes, go ahead
confirm.leave_it: No, leave it

# Orders
order.not_found: I can't find order {details.order} in your account. Please check the number.
order.refused: Order {order.id} ({order.title}) is {order.status}, so I can't do that here. Would you like a person to look at it?
order.instead: Order {order.id} ({order.title}) is {order.status}, so that isn't possible. Shall I start a {instead} instead?
order.too_old: Order {order.id} ({order.title}) is more than {days} days old, so I can't start a {ticket.title} here. What would you like to do?
order.tracking: "Order {order.id} ({order.title}) is {order.status}.\n{parcel}\n{events}"
order.no_parcel: Order {order.id} ({order.title}) is {order.status}. There is no tracking for it.
order.told: "Order {order.id} ({order.title}) is {order.status}.\n{notes}"
order.no_notes: I can see nothing more about that here.
order.address: "Delivery address: {order.address}"

# Tickets
ticket.untitled: request
ticket.subject: "{title} ({label} {value})"
ticket.detail: "{label}: {value}"
ticket.opened: I've opened ticket {ticket.reference} for your {ticket.subject}. A colleague will review it, and you'll hear back here.
ticket.corrected: "I've corrected ticket {ticket.reference} ({ticket.title}). It will be reviewed with these details.\n{ticket.details}"
ticket.correct_what: No problem. Send me the right details and I'll correct ticket {ticket.reference}.
ticket.which_number: Is order {value} a correction to your {ticket.title}, or one more order?
ticket.added: "Thanks, I've added that to ticket {ticket.reference}.\n{added}"
ticket.escalated: Your {ticket.subject} has gone to a more senior colleague. You'll hear back here.
ticket.still_waiting: I'm sorry, your {ticket.subject} is taking longer than it should. It is still waiting for a colleague.
ticket.lapsed: I'm sorry, nobody was able to review your {ticket.subject} in time, and ticket {ticket.reference} has closed with no decision. You can ask again, or ask for a person.
ticket.note: "About your {ticket.subject}:\n{note}"
ticket.approved_amount: The amount approved for your {ticket.subject} is {amount}.
ticket.need_information: "We need a little more for your {ticket.subject}:\n{note}"
ticket.more_detail: Please tell us more about what happened. A picture helps too.
ticket.informed: Thanks. I've added that to ticket {ticket.reference}, and it's back with our team.
ticket.starting: I'm carrying out your {ticket.subject} now. The ticket is {ticket.reference}.
ticket.approved_starting: "Your {ticket.subject} is approved and being carried out.\n{ticket.note}"
ticket.approved: "Your {ticket.subject} has been approved.\n{ticket.note}"
ticket.done: "Your {ticket.subject} has gone through.\n{ticket.note}"
ticket.handled: "A colleague has dealt with your {ticket.subject}.\n{ticket.note}"
ticket.rejected: "I'm sorry, your {ticket.subject} was declined.\n{ticket.note}"
ticket.action_failed: Sorry, I couldn't confirm that your {ticket.subject} went through. A colleague will check it, and you'll hear back here.
ticket.left_open: Ticket {ticket.reference} ({ticket.title}) stays open, and you'll hear back here.
ticket.answered: "A colleague has looked at ticket {ticket.reference} ({ticket.title}).\n{ticket.note}"
ticket.withdraw: Do you want to withdraw your {ticket.subject}?
ticket.withdraw_which: Which request do you want to withdraw?
ticket.withdrawn: Ticket {ticket.reference} ({ticket.title}) is withdrawn.
ticket.kept: All right, it stays open. You'll hear back here.
chase.hurried: Your {subject}, ticket {reference}, is {status}. I've flagged that you're waiting, and you'll hear back here.
chase.state: "Your {subject}, ticket {reference}, is {status}.\n{note}"
follow_up.ask: Does that settle it for you?
follow_up.solved: Yes, it's solved
follow_up.unsolved: No, it's not solved
rating.ask: Glad to hear it. How would you rate our help, from 1 to 5?
rating.ask_service: How would you rate our help, from 1 to 5?
rating.thanks: Thank you for your rating!
rating.sorry: I'm sorry we fell short. Thank you for telling us.

# Bills
bill.dated: "{total} ({date})"
bill.higher: Your latest bill is {new}, which is {by} more than the one before, {old}.
bill.lower: Your latest bill is {new}, which is {by} less than the one before, {old}.
bill.same: Your latest bill is {new}, the same as the one before, {old}.
bill.line_new: "· New: {name}, {by}"
bill.line_gone: "· No longer on it: {name}, {by}"
bill.line_changed: "· {name}: {old} → {new}, {by}"
bill.line_recounted: "· {name}: {old} → {new} (quantity {old_count} → {new_count}), {by}"
bill.other_lines: "· Smaller changes ({count}): {by} in all"
bill.partly_explained: These lines leave {by} unaccounted for, and I can't see why.
bill.not_explained: I can see no line that accounts for the difference.
bill.other_difference: You mention {named}, but the two bills differ by {by}.
bill.one_line: The {named} that you mention matches the change in {name}. In all, the two bills differ by {by}.
bill.other_sum: You mention {named}, which I can't find on either bill.
bill.not_higher: So these two bills show no increase.
bill.not_lower: So these two bills show no decrease.
bill.no_change: I can see no change between them.
bill.cannot_compare: I can't compare it with an earlier bill here, so I can't tell you what changed.
bill.ask_person: A person can check this for you.

# Handing over, by reason
handoff.requested: I'm connecting you to a person. They'll see our conversation, so you won't need to repeat it.
handoff.high_risk: This needs a person right away. I've put you through with top priority.
handoff.complaint: I'm very sorry about this. I've recorded your complaint and am connecting you to a person.
handoff.needs_person: I'm connecting you to a person now.
handoff.account: A person needs to look at your account, so I'm connecting you now.
handoff.misses: Sorry, I can't answer that either. I'm connecting you to a person.
handoff.unclear: Sorry, I'm not managing to understand. I'm connecting you to a person.
handoff.not_helped: Sorry that didn't help. I'm connecting you to a person.
handoff.no_details: Never mind, a person can look it up for you. I'm connecting you now.
handoff.model: A person is better placed to help with this. I'm connecting you now.
handoff.unverified: Sorry, I couldn't verify that order. I'm connecting you to a person.
handoff.shop_unavailable: Sorry, I can't get an answer from our order system just now. I'm connecting you to a person.
handoff.not_received: The carrier says that it was delivered. If you don't have it, a person needs to check with them, so I'm connecting you now.
handoff.not_solved: Sorry it isn't solved. I've reopened the ticket and am connecting you to a person.
handoff.too_late: I can no longer change that request myself, so I'm connecting you to a person.
handoff.error: Sorry, something went wrong on my side. I'm connecting you to a person.
handoff.reference: Your ticket is {ticket.reference}.

# For staff: what to do
suggest.requested: Read the conversation, then pick up where the bot left off.
suggest.high_risk: Respond at once. Establish the risk to money, account or health, and report it if needed.
suggest.complaint: Apologise, find out what happened, and offer a remedy.
suggest.needs_person: This FAQ entry is marked for a person. Take it from here.
suggest.account: Verify who the customer is, then deal with the account.
suggest.misses: The FAQ has no answer. Answer it, and consider adding an entry.
suggest.unclear: The bot could not make out the request. Ask what the customer needs.
suggest.not_helped: The bot's answer did not help. Try something else.
suggest.no_details: The customer could not give the details. Find the order by account or phone number.
suggest.model: The model judged that this needs a person. Read the conversation.
suggest.unverified: The customer failed the order check. Reveal nothing about it until you have verified them.
suggest.shop_unavailable: The shop's system failed. Check that the order is theirs, and handle it by hand. {ticket.error}
suggest.not_received: Tracking says delivered, and the customer may not have it. Ask the carrier who signed, and where.
suggest.not_solved: The customer says that the ticket did not solve it. Find out why.
suggest.too_late: The customer wants to change a request that is already decided. Handle it by hand.
suggest.error: The flow failed. Take over by hand. {error}
suggest.open_review: Ticket {ticket.reference} ({ticket.title}) still awaits a decision.
suggest.review: "Check the facts and decide. Nothing runs by itself: if you approve, carry it out by hand."
suggest.review_then_act: The order is verified as theirs. If you approve, it is carried out automatically.
suggest.by_hand: "{ticket.error}\nCheck in the shop's system and do it by hand, then approve. It will not run again."
suggest.left_open: The customer left the queue before anybody came. Deal with it, and answer in the note.

# For staff: what has happened
staff.request: "[{ticket.title}] {words}"
staff.handoff: "[{titles}] {words}"
staff.image: (an attachment)
staff.needs: "The request still needs: {label}"
staff.needs_proof: "The customer is not signed in. Give the last four digits of the order's phone number"
staff.wrong_proof: The order number and those digits do not match
staff.has_ticket: "The customer already has an open ticket for this: {references}"
staff.not_started: The flow ended without opening a ticket
staff.write_failed: "The action failed: {error}"
staff.amount_unsent: "{ticket.amount} was approved, and {tool} is not given that amount, so it did not run"
staff.not_approved: "The review timed out with no approval, so {tool} did not run"
staff.overpaid: The shop paid {paid}, more than the {ticket.amount} that was approved. Please check
staff.write_unknown: "The action may or may not have been carried out: {error}"
tried.answered: "Answered from the FAQ: {question}"
tried.worded: "The model answered: {reply}"
tried.app: "The app {app} answered: {reply}"
tried.suggested: "Offered: {choices}"
tried.missed: "No answer to: {text}"
tried.asked: "Asked {times} times in vain for: {label}"
tried.unfinished: "Not finished: {ticket.subject}"
tried.ticket: "Ticket {ticket.reference}: {ticket.subject}, {status}"
tried.verified: Order {order} belongs to the signed-in customer
tried.verified_guest: Order {order} was verified by phone number
tried.unverified: Order {details.order} could not be verified
tried.not_found: Order {details.order} is not in the customer's account
tried.refused: "Order {order.id} is {order.status}, which rules out: {ticket.title}"
tried.too_old: Order {order.id} is over {days} days old, so no {ticket.title} was made
tried.tracked: Gave the tracking of order {order.id} ({order.status})
tried.told: Told how order {order.id} stands ({ticket.title})
tried.shop_failed: "The shop's system failed: {error}"
tried.tool_failed: "{tool} failed: {error}"
tried.written: Ran {tool}
tried.undone: Undid a step with {tool}
tried.undo_failed: "Undoing with {tool} failed: {error}"
tried.confirmed: The customer confirmed
tried.confirmed_by_agent: An agent made this request for the customer
tried.corrected: "The customer corrected {label}: {old} → {new}"
tried.chased: The customer has chased this
tried.approve: "{by} approved. {note}"
tried.approved_amount: "{by} approved {amount}. {note}"
tried.proposed: "{by} would approve {amount}, which is above their limit. {note}"
tried.reject: "{by} rejected. {note}"
tried.escalate: "{by} escalated. {note}"
tried.request_info: "{by} asked for more: {note}"
tried.timed_out: Escalated after no decision in time
tried.lapsed: Nobody decided in time
tried.approved_by_timeout: Nobody decided in time, and the flow then approves up to {limit}
tried.informed: "The customer answered: {answer}"
tried.not_informed: The customer did not answer
tried.see_chat: The customer went to a person; see the conversation for an answer
tried.unsolved: The customer says that it is not solved
tried.bill: "Said of the bill: {told}"
tried.charged_twice: The customer says that they were charged more than once. Check the payments

# Goods
product.list_separator: ", "
product.clause_separator: "; "
product.line: "{name}: {facts}"
product.fact: "{heading} {value}"
product.member_price: "{price} for members (usually {list_price})"
product.members_only: members have their own price once signed in
product.promotion: "offer: {promotion}"
product.no_promotion: no offer at the moment
product.in_stock: in stock
product.stock_count: "{count} in stock"
product.sold_out: out of stock
product.other_variants: you can have {variants}
product.no_such: it doesn't come in {wanted}
product.not_stated: Sorry, our details of {name} don't cover "{facts}", so I can't be sure. A person can check for you.
product.related: "They do say: {facts}"
product.unknown: not stated
product.not_now: I can't look that up just now
product.unconfirmed: I can't get current prices and stock just now, so please check the product's page.
product.lacking: Sorry, I can't find "{goods}" in our shop.
product.kinds: Our range includes {kinds}. Which would you like to see?
product.which_goods: What are you looking for?
product.see_kind: Show me {goods}
product.see_any: Show me anything
product.one_fits: "I'd suggest this one:"
product.these_fit: "I'd suggest these:"
product.some_fit: "Quite a few fit. Here are some:"
product.top_highest: "Of those on sale, this has the highest {heading}:"
product.top_lowest: "Of those on sale, this has the lowest {heading}:"
product.unmet: "Our details don't say which fits \"{wanted}\", but you could look at:"
product.none_fits: Sorry, I can't find anything that fits "{wanted}".
product.no_other: Sorry, nothing else fits at the moment.
product.fits_sold_out: "{name} would fit, but is out of stock."
product.instead: "You could look at this instead:"
product.which_kind: Which kind are you after?
product.what_budget: What is your budget?
product.up_to: Up to {amount}
product.over: Over {amount}
product.which_value: Which {heading} would you like?
product.differences: "Here is how they differ:"
product.no_difference: "Our details show no difference between them:"
product.highest: "{name} has the higher {heading}."
product.lowest: "{name} has the lower {heading}."
product.suits: "\"{wanted}\" fits {name}."
product.label_price: price
product.label_promotion: offer
product.label_stock: stock
product.label_description: about
product.fixed_price: Sorry, I can't change a price. Only the shop's current offers apply.
product.coupon_title: Coupon
product.coupon_over: "{amount} off orders of {basket} or more"
product.coupon_any: "{amount} off"
product.coupon_asking: I can ask for a coupon for you, though, for {value}. One moment.
product.coupon_issued: "A coupon for {value} is now in your account.\n{message}"
product.coupon_code: "Your coupon for {value} has the code {code}.\n{message}"
detail.coupon_value: coupon
detail.coupon_day: day of issue
handoff.price: I can't offer more than that myself, so I'm connecting you to a person.
handoff.bulk_order: A person sets the price of a bulk order, so I'm connecting you now.
handoff.coupon_failed: Sorry, I couldn't confirm your coupon. I'm connecting you to a person.
suggest.price: The customer knows the current offers and wants a lower price. Decide whether to give more.
suggest.bulk_order: The customer wants to buy in bulk. Confirm the quantity and the stock, and quote a price.
suggest.coupon_failed: "{ticket.error}\nCheck in the shop's system whether the coupon was issued before you issue another."
tried.products: "Products discussed: {products}"
