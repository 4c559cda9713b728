% Palkia's approach: pick a waypoint a few cells ahead, on the way to the target.
% Palkia reads the waypoint and walks to it by A*. Played alone, this takes the walk's first step.
% A spot (X,Y) is an offset from the head.
% Input:  spot(X,Y,D), spot_room(X,Y,N), target(P), spot_distance(X,Y,P,N), spot_near(X,Y,N).
% Output: waypoint(X,Y), move(D).
#defined target/1.  #defined spot_distance/4.

% Choose
{ waypoint(X,Y) : spot(X,Y,_) } = 1.

% Define
in_reach(X,Y) :- target(P), spot_distance(X,Y,P,_).
move(D)       :- waypoint(X,Y), spot(X,Y,D).

% Prefer. A higher level outranks all the lower ones together.
:~ waypoint(X,Y), spot_room(X,Y,N).                  [-N@4] % stay in the largest room
:~ waypoint(X,Y), not in_reach(X,Y).                 [ 1@3] % no walk at all must not pass for a short one
:~ waypoint(X,Y), target(P), spot_distance(X,Y,P,N). [ N@2] % get nearer
:~ waypoint(X,Y), spot_near(X,Y,N).                  [-N@1] % keep to open ground

#show waypoint/2.
#show move/1.
