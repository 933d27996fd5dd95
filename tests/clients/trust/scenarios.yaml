# What a live client must find, whether it is the Python client or the page. `scripted_host.py` has the steps.
#
# Aki's device is the client under test, and has pledged before the first step. The GM's seat is the host's own, and
# Ben's is its friend's. `aki` lists Aki's findings in order, and `onlooker` those of a spectator. `level` is the worst
# of Aki's, and `shares` is how many shares Aki's device gave in all.

honest:
  witnessed rolls:
    steps: [roll, roll, wait 60]
    shares: 2
  a phone sleeps and wakes:
    steps: [roll, aki_leaves, roll, wait 60, aki_returns, roll]
    shares: 2
  a phone leaves just after answering:
    steps: [lock, aki_leaves, finish, roll]
    shares: 1
  a withdrawal is lost with the link, and sent again:
    steps: [stall, aki_leaves, reconnect, roll]
  a withdrawal crosses a lock:
    steps: [stall, aki_leaves, lock, flow, finish, aki_returns, roll]
    aki: [not_fully_witnessed]
    onlooker: [not_fully_witnessed]
    level: weaker
    shares: 1
  a second device comes and goes:
    steps: [sibling_pledges, sibling_withdraws, roll]
    shares: 1
  a second device witnesses:
    steps: [sibling_pledges, roll, roll, sibling_withdraws, roll]
    aki: [pledge_replaced]
    level: weaker
    shares: 1
  a second device dies without a word:
    steps: [sibling_pledges, lock, wait 2, finish aki, roll]
    aki: [pledge_replaced, not_fully_witnessed]
    onlooker: [not_fully_witnessed]
    level: weaker
    shares: 1
  a second device rolls:
    steps: [roll aki, roll aki]
    aki: [not_my_roll]
    level: weaker
  an answer is lost with the link, and sent again:
    steps: [ignore share, lock, heed share, reconnect, finish]
    shares: 1
  the link stalls for 3 seconds during a lock:
    steps: [stall, lock, wait 2, finish, wait 1, flow, roll]
    aki: [not_fully_witnessed]
    onlooker: [not_fully_witnessed]
    level: weaker
    shares: 2
  the link stalls just as the share leaves:
    steps: [stall up, lock, wait 2, finish, wait 1, flow]
    aki: [not_fully_witnessed]
    onlooker: [not_fully_witnessed]
    level: weaker
    shares: 1
  the link stalls for a minute before a signature:
    steps: [withhold checkpoint, say, stall, send checkpoint, say, wait 60, flow, wait 60]
  the link stalls for a minute before a roll:
    steps: [lock, stall, finish, wait 60, flow]
    shares: 1
  the link stalls for a minute under a pledge:
    steps: [aki_leaves, stall, aki_returns, wait 60, roll, flow, roll]
    shares: 1
  a message is erased before its sender has seen it:
    steps: [aki_says, stall, accept, erase, reconnect, ack, roll]
    shares: 1
  an erased message arrives before its erasure:
    steps: [withhold entries, say, erase, deliver 1, wait 1, send entries, wait 60]
  own rolls:
    steps: [aki_rolls, accept, ack, friend_pledges, aki_rolls, accept, ack]
  a roll is refused because the table has moved on:
    steps: [aki_rolls, say, refuse]
  seeds are replaced between rolls:
    steps: [replace_seed, aki_rolls, accept, ack]
  seeds are replaced while a message is on its way:
    steps: [aki_says, replace_seed, accept, ack]
  a seat is removed:
    steps: [friend_pledges, drop_pledge ben, roll]
    aki: [pledge_dropped]
    onlooker: [pledge_dropped]
    level: weaker
    shares: 1
  a role changes before the last roll is signed:
    steps: [withhold checkpoint, roll, change_role, send checkpoint, roll]
    shares: 2
  a second device comes and goes while the link is down:
    steps: [stall, sibling_pledges, sibling_withdraws, reconnect, roll]
    shares: 1
  a second device witnesses while the phone sleeps:
    steps: [aki_leaves, stall, sibling_pledges, roll, aki_returns, reconnect, roll]
    shares: 1
  a backup is restored:
    steps: [save, roll, roll, rewind, renew, reconnect, roll, reconnect, roll]
    aki: [restored]
    onlooker: [restored]
    level: weaker
    shares: 4
    old_receipts: 1
  a backup is restored between visits:
    steps: [save, roll, roll, aki_leaves, rewind, renew, new_visit, roll, aki_leaves, new_visit, roll]
    aki: [restored]
    onlooker: [restored]
    level: weaker
    shares: 4
    old_receipts: 1
  a backup is restored under a roll of Aki's:
    steps: [save, roll, aki_rolls, rewind, renew, reconnect, refuse]
    aki: [restored]
    onlooker: [restored]
    level: weaker
    shares: 1
    old_receipts: 1
  the rules are upgraded:
    steps: [say 1 1, say 2 1, say 2 2]

dishonest:
  forges a withdrawal:
    steps: [forge_withdrawal, roll]
    aki: [wrong_withdrawal, pledge_missing]
    onlooker: [wrong_withdrawal]
    level: broken
  withdraws by the share that it was given:
    steps: [roll, forge_withdrawal share]
    aki: [wrong_withdrawal]
    onlooker: [wrong_withdrawal]
    level: broken
    shares: 1
  drops a pledge with no proof:
    steps: [ignore pledge, drop_pledge aki, roll]
    aki: [pledge_dropped, pledge_missing]
    onlooker: [pledge_dropped]
    level: weaker
  replays a withdrawal against a new pledge:
    steps: [aki_leaves, aki_returns, use_withdrawal, roll]
    aki: [wrong_withdrawal, pledge_missing]
    onlooker: [wrong_withdrawal]
    level: broken
  replays a withdrawal with the pledge that it was for:
    steps: [aki_leaves, aki_returns, ignore pledge, ignore stand_by, replay_pledge, use_withdrawal, roll]
    aki: [withdrawal_reused, pledge_missing]
    onlooker: [withdrawal_reused]
    level: weaker
  holds a withdrawal back, and uses it after seeing the shares:
    steps: [friend_pledges, ignore withdraw, aki_leaves, lock, use_withdrawal, finish]
    aki: [late_withdrawal, not_fully_witnessed]
    onlooker: [late_withdrawal, not_fully_witnessed]
    level: broken
  holds back its friend's withdrawal, and uses it after seeing the shares:
    steps: [friend_pledges, lock, friend_withdraws, finish ben]
    aki: [late_withdrawal, not_fully_witnessed]
    onlooker: [late_withdrawal, not_fully_witnessed]
    level: broken
    shares: 1
  holds a withdrawal back, and leaves the witness out of the lock:
    steps: [friend_pledges, ignore withdraw, aki_leaves, lock aki]
    aki: [wrong_lock]
    onlooker: [wrong_lock]
    level: broken
  holds a withdrawal back until the witness has returned:
    steps: [ignore withdraw, aki_leaves, aki_returns, use_withdrawal, roll]
    aki: [wrong_withdrawal, pledge_missing]
    onlooker: [wrong_withdrawal]
    level: broken
  records a pledge under a withdrawal hash of its own:
    steps: [alter_pledge, sibling_withdraws, roll]
    aki: [pledge_altered, pledge_missing]
    level: broken
  poses as a second device, and withdraws:
    steps: [ignore pledge, ignore stand_by, sibling_pledges, sibling_withdraws, roll]
    aki: [pledge_missing]
    level: weaker
  cuts the link, and poses as a second device:
    steps: [stall, sibling_pledges, roll, reconnect, roll]
    aki: [pledge_replaced]
    level: weaker
    shares: 1
  cuts the link, poses as a second device, and withdraws:
    steps: [stall, sibling_pledges, sibling_withdraws, roll, reconnect, roll]
    aki: [pledge_replaced]
    level: weaker
    shares: 1
  ignores a pledge:
    steps: [aki_leaves, ignore pledge, aki_returns, wait 20, roll]
    aki: [pledge_missing]
    level: weaker
  leaves out a share at once:
    steps: [lock, finish aki]
    aki: [left_out, not_fully_witnessed]
    onlooker: [not_fully_witnessed]
    level: weaker
    shares: 1
  leaves out a share after feigning a wait:
    steps: [lock, wait 2, finish aki]
    aki: [left_out, not_fully_witnessed]
    onlooker: [not_fully_witnessed]
    level: weaker
    shares: 1
  leaves out its friend's share:
    steps: [friend_pledges, lock, finish ben]
    aki: [not_fully_witnessed]
    onlooker: [not_fully_witnessed]
    level: weaker
    shares: 1
  locks a spent pledge again, and gets no share:
    steps: [roll, ignore stand_by, replay_pledge, lock]
    aki: [share_reused, pledge_replaced]
    onlooker: [share_reused]
    level: weaker
    shares: 1
  rolls past a pledge:
    steps: [roll_unlocked]
    aki: [lock_missing]
    onlooker: [lock_missing]
    level: broken
  never ends a lock:
    steps: [lock, wait 30]
    aki: [lock_overdue]
    onlooker: [lock_overdue]
    level: weaker
    shares: 1
  signs nothing:
    steps: [withhold checkpoint, say, wait 30]
    aki: [unsigned]
    onlooker: [unsigned]
    level: weaker
  signs nothing, and answers no ping:
    steps: [withhold checkpoint, ignore ping, say, wait 6, say, wait 6, say, wait 6, say, wait 6, say]
    aki: [unsigned]
    onlooker: [unsigned]
    level: weaker
  blanks a message:
    steps: [withhold entries, say, blank, send entries, wait 30]
    aki: [stripped]
    onlooker: [stripped]
    level: broken
  takes back a signed lock, and gets no second share:
    steps: [save, lock, rewind, reconnect, lock]
    aki: [history_differs]
    onlooker: [history_differs]
    level: broken
    shares: 1
  takes back a lock that it had not signed:
    steps: [save, withhold checkpoint, ignore pledge, lock, rewind, reconnect, lock]
    aki: [restored]
    onlooker: [restored]
    level: weaker
    shares: 1
    old_receipts: 1
  takes back a lock that it had not signed, behind a change of role:
    steps: [save, withhold checkpoint, ignore pledge, lock, rewind, change_role, lock]
    aki: [restored]
    onlooker: [restored]
    level: weaker
    shares: 1
    old_receipts: 1
  rewrites the history between visits:
    steps: [save, say, rewind, say, say, new_visit]
    aki: [history_differs]
    onlooker: [history_differs]
    level: broken
  swaps the command:
    steps: [aki_rolls, accept command, ack]
    aki: [roll_swapped]
    level: broken
  drops a field of the command:
    steps: [aki_rolls, accept field, ack]
    aki: [roll_swapped]
    level: broken
  swaps the nonce:
    steps: [aki_rolls, accept nonce, ack]
    aki: [not_my_roll, roll_swapped]
    level: broken
  accepts a roll and writes nothing:
    steps: [aki_rolls, ack]
    aki: [ack_without_entry]
    level: broken
  refuses a roll after seeing its nonce:
    steps: [aki_rolls, refuse]
    aki: [draw_refused]
    level: weaker
  replaces the seed after seeing the nonce:
    steps: [aki_rolls, replace_seed, refuse]
    aki: [commitment_replaced]
    level: weaker
  claims older rules for the table:
    steps: [say 2 1, say 1 1]
    aki: [rules_backwards]
    onlooker: [rules_backwards]
    level: broken
  claims older rules for the game:
    steps: [say 2 2, say 2 1]
    aki: [rules_backwards]
    onlooker: [rules_backwards]
    level: broken
