% Palkia's filling: last as long as possible in the room that is left.
% Input:  option(D), room(D,N), contested(D), cuts(D), exits(D,N), room_within(D,K,N), edge_distance(D,N).
% Output: move(D).
#defined contested/1.  #defined cuts/1.

% Choose
{ move(D) : option(D) } = 1.

% Prefer. A higher level outranks all the lower ones together.
:~ move(D), room(D,N).          [-N@6] % never turn into the smaller room
:~ move(D), contested(D).       [ 1@5] % an enemy may take that cell first
:~ move(D), cuts(D).            [ 1@4] % of a room cut in two, one part is lost
:~ move(D), exits(D,N).         [ N@3] % hug walls, so that the room stays in one piece
:~ move(D), room_within(D,2,N). [ N@2] % use up the tight corners first
:~ move(D), edge_distance(D,N). [ N@1] % work from the edge inwards

#show move/1.
