# In a mail, these stand for the texts of the same keys.
talk.greeting: Thank you for writing. Please reply with what you'd like to ask or have done.
talk.thanks: You're welcome. Write again if you need anything else.
talk.acknowledge: All right. Write again if you need anything else.
talk.cancel: No problem. Write again if you need anything.
talk.cancelled: All right, I won't go ahead with that. Write again if you need anything else.
talk.waiting: Take your time, and reply to this mail when you're ready.
talk.say_more: Thank you for writing. Please reply with what you need.
miss.unknown: Sorry, I don't have an answer to "{question}". Reply "talk to a person", and a colleague will help.
ticket.opened: I've opened ticket {ticket.reference} for your {ticket.subject}. A colleague will review it, and you'll hear back by mail.
ticket.escalated: Your {ticket.subject} has gone to a more senior colleague. You'll hear back by mail.
ticket.action_failed: Sorry, I couldn't confirm that your {ticket.subject} went through. A colleague will check it, and you'll hear back by mail.
ticket.left_open: Ticket {ticket.reference} ({ticket.title}) stays open, and you'll hear back by mail.
ticket.kept: All right, it stays open. You'll hear back by mail.
chase.hurried: Your {subject}, ticket {reference}, is {status}. I've flagged that you're waiting, and you'll hear back by mail.
ask.proof_again: So that nobody else can see your order, please reply with the last four digits of its phone number.
handoff.requested: I've passed your mail to a colleague, with everything that you've written so far.
handoff.high_risk: This needs a person right away, so I've passed your mail on with top priority.
handoff.complaint: I'm very sorry about this. I've recorded your complaint and passed it to a colleague.
handoff.needs_person: I've passed your mail to a colleague.
handoff.account: A person needs to look at your account, so I've passed your mail on.
handoff.misses: Sorry, I can't answer that either. I've passed it to a colleague.
handoff.unclear: Sorry, I haven't managed to understand. I've passed your mail to a colleague.
handoff.not_helped: Sorry that didn't help. I've passed your mail to a colleague.
handoff.no_details: Never mind. I've asked a colleague to look it up for you.
handoff.model: A person is better placed to help with this, so I've passed your mail on.
handoff.unverified: Sorry, I couldn't verify that order. I've passed your mail to a colleague.
handoff.shop_unavailable: Sorry, I can't get an answer from our order system just now. I've passed your mail to a colleague.
handoff.not_received: The carrier says that it was delivered. If you don't have it, a person needs to check with them, so I've passed your mail on.
handoff.not_solved: Sorry it isn't solved. I've reopened the ticket and passed it to a colleague.
handoff.too_late: I can no longer change that request myself, so I've passed it to a colleague.
handoff.error: Sorry, something went wrong on my side. I've passed your mail to a colleague.
