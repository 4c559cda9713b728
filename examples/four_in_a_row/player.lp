% Connect Four: win, block, set no trap for yourself, and otherwise build lines.
% Input:  mine(X,Y), theirs(X,Y), lands(X,Y).   Output: drop(X).
#defined mine/2.  #defined theirs/2.

% Choose
{ drop(X) : lands(X,_) } = 1.

% Define
direction(1,0; 0,1; 1,1; 1,-1).
line(line(X,Y,A,B))      :- X = 0..6, Y = 0..5, direction(A,B), X+3*A <= 6, 0 <= Y+3*B <= 5.
on(line(X,Y,A,B),X+K*A,Y+K*B) :- line(line(X,Y,A,B)), K = 0..3.
ours(L,N)   :- line(L), N = #count { X,Y : on(L,X,Y), mine(X,Y) },   not theirs(X,Y) : on(L,X,Y).
others(L,N) :- line(L), N = #count { X,Y : on(L,X,Y), theirs(X,Y) }, not mine(X,Y)   : on(L,X,Y).

% Prefer. A higher level outranks all the lower ones together.
:~ drop(X), lands(X,Y), on(L,X,Y), ours(L,3).     [-1@4]        % make four
:~ drop(X), lands(X,Y), on(L,X,Y), others(L,3).   [-1@3]        % block their four
:~ drop(X), lands(X,Y), on(L,X,Y+1), others(L,3). [ 1@2]        % do not lift them to it
:~ drop(X), lands(X,Y), on(L,X,Y), ours(L,N).     [-1-N*N@1, L] % build our lines
:~ drop(X), lands(X,Y), on(L,X,Y), others(L,N).   [-N*N@1, L]   % and spoil theirs

#show drop/1.
