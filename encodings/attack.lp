% Palkia's attack: close in on the target without giving up room.
% Input:  option(D), room(D,N), contested(D), target(P), distance(D,P,N), room_within(D,K,N).
% Output: move(D).
#defined contested/1.  #defined target/1.  #defined distance/3.

% Choose
{ move(D) : option(D) } = 1.

% Define
in_reach(D) :- target(P), distance(D,P,_).

% Prefer. A higher level outranks all the lower ones together.
:~ move(D), room(D,N).                  [-N@5] % never turn into the smaller room
:~ move(D), contested(D).               [ 1@4] % an enemy may take that cell first
:~ move(D), not in_reach(D).            [ 1@3] % no walk at all must not pass for a short one
:~ move(D), target(P), distance(D,P,N). [ N@2] % get nearer
:~ move(D), room_within(D,2,N).         [-N@1] % keep space to turn in

#show move/1.
