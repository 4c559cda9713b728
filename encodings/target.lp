% Palkia's choice of enemy: hunt one who is alone, near, and short of space.
% Palkia reads only hunt/1. Played alone, this steps towards that enemy.
% Input:  enemy_distance(P,N), enemy_isolation(P,N), enemy_room_within(P,K,N), enemy_edge_distance(P,N),
%         option(D), distance(D,P,N).
% Output: hunt(P), move(D).
#defined enemy_distance/2.  #defined enemy_isolation/2.  #defined distance/3.

% Choose: one of the enemies who can be reached, if there is any, and a move.
{ hunt(P) : enemy_distance(P,_) } = 1 :- enemy_distance(_,_).
{ move(D) : option(D) } = 1.

% Define
chases(D) :- hunt(P), distance(D,P,_).

% Prefer. A higher level outranks all the lower ones together.
:~ hunt(P), enemy_isolation(P,N).      [-N@6] % far from the others, so that nobody joins in
:~ hunt(P), enemy_distance(P,N).       [ N@5] % near to us
:~ hunt(P), enemy_room_within(P,5,N).  [ N@4] % already cramped
:~ hunt(P), enemy_edge_distance(P,N).  [ N@3] % near an edge, where a short wall shuts him in
:~ move(D), not chases(D).             [ 1@2]
:~ move(D), hunt(P), distance(D,P,N).  [ N@1]

#show hunt/1.
#show move/1.
