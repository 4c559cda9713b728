% A first Tron bot: go where there is the most room.
% Copy it, add a line, and try it: tron-asp --encoding mine.lp --explain

% Choose: exactly one of the safe directions.
{ move(D) : option(D) } = 1.

% Prefer: a weak constraint charges [Weight@Level] whenever its body holds,
% and the cheapest answer is played. A negative weight is a reward.
:~ move(D), room(D,N). [-N@1]

#show move/1.
