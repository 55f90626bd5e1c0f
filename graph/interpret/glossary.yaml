# What the language model is told of each command, and of the built-in intents and requests.
commands:
  start_request: "wants something done on their own order. Fields: request, details, also (true for one more order)"
  ask_status: "asks how their own parcel, order, invoice or earlier request stands. Fields: request, details"
  ask_knowledge: >-
    asks a general question, or reports a fault and names no remedy. Fields: question (made to stand alone, in the
    customer's language), intent, fault (true for faulty goods), request (the one that it asks about, if any)
  handoff: "needs a person. Fields: intent (high_risk, human or complaint)"
  set_detail: "answers the open question, or gives a detail that is still missing. Fields: ticket, details"
  correct_detail: >-
    says that a ticket's detail or order is wrong. Fields: ticket, details (the right values), wrong (the names of
    details that are wrong and not given again)
  switch_request: "wants another request in place of a ticket's. Fields: ticket, request"
  withdraw: "takes a request back. Fields: ticket"
  decline: "says no to what is to be confirmed. Fields: ticket"
  cannot_answer: "replies to the open question without giving what it asks. Fields: ticket"
  add_note: "tells more about a ticket's matter, or gives a return parcel's number. Fields: ticket, details"
  pick: "means one of the choices on show. Fields: choice (its exact text)"
  feedback: "says whether the last answer helped. Fields: solved, misunderstood (true if it answered another question)"
  chitchat: "asks for nothing. Fields: act (greeting, thanks, acknowledge, goodbye or small_talk)"

# Only for a shop with a catalogue.
selling:
  ask_products: >-
    asks about the shop's goods before buying: a price, stock, a specification, a comparison or a recommendation.
    Fields: question (short and plain, in the customer's language, naming the goods)
  bargain: "asks for a lower price or a coupon, or wants to buy in bulk. Fields: bulk (true or false)"

intents:
  high_risk: reports harm to a person, money or an account, or threatens a regulator, a lawyer or the press
  human: "asks for a person (not: asks about the service's hours, or declines one)"
  refund: wants their own purchase refunded, returned, exchanged or cancelled, or chases that
  complaint: is angry, complains or threatens to leave, and asks no refund
  logistics: asks about their own parcel
  account: has a problem with their own account
  consult: wants general information, including how refunds, shipping and accounts work

requests:
  track: say where my parcel is, or when it will come
  hurry: send or deliver it sooner
  change_address: deliver it somewhere else
  change_contact: change the recipient or their phone number
  reschedule: deliver it on another day or at another time
  cancel: cancel my order
  refund: give my money back, with nothing sent back
  repair: mend the goods
  return: take the goods back and refund me
  exchange: swap the goods
  missing_item: send what was missing from the parcel
  install: come and install it
  price_protection: pay the difference after a price drop
  invoice: issue an invoice
  change_invoice: correct or reissue my invoice
  return_parcel: note the number of the parcel that I sent back, for a return that is not among the tickets
  invoice_status: say whether my invoice has been issued
  order_details: show my order's state or address
  status: say how my refund, return, repair or other earlier request is doing
