% Bomberland: give each unit a goal and an action, and share out the team's bombs.
% Goals:   attack(E), mine(X,Y), collect(X,Y), hold(X,Y), flee, improvise.
% Actions: up, down, left, right, bomb, detonate(X,Y), wait.
% Input:   `bomberland-bot vocabulary` lists it. Scores are hundredths of a hit point.
% Output:  does(U,G,A).
#defined needs_bomb/2.  #defined in_flames/1.  #defined engaged/1.  #defined together/5.

% Choose
{ does(U,G,A) : option(U,G,A) } = 1 :- unit(U).

% Define
pursues(U,G) :- does(U,G,_).
acts(U,A)    :- does(U,_,A).
goes(U,X,Y)  :- acts(U,A), leads_to(U,A,X,Y).
joint(U,V,N) :- acts(U,A), acts(V,B), together(U,A,V,B,N).
bombs(U)     :- acts(U,bomb), not in_flames(U).
bombs(U)     :- pursues(U,mine(X,Y)), needs_bomb(U,mine(X,Y)).
shared(flee; improvise).
shared(attack(E)) :- enemy(E).

% Test
:- goes(U,X,Y), goes(V,X,Y), U < V.                      % both moves would be cancelled
:- goes(U,X,Y), at(V,X,Y), goes(V,P,Q), at(U,P,Q), U < V. % units cannot swap places
:- spare_bombs(N), #count { U : bombs(U) } > N.
:- pursues(U,G), pursues(V,G), U < V, not shared(G).      % one unit to a place

% Prefer. A higher level outranks all the lower ones together.
:~ acts(U,A), risk(U,A,N).                  [ N/60@3, U]    % no goal is worth a likely hit
:~ joint(U,V,N).                            [-N/60@3, U, V] % nor one that teammates bring on each other
:~ pursues(U,G), worth(U,G,N).              [-N@2, U, goal] % make progress
:~ acts(U,A), risk(U,A,N).                  [ N@2, U, risk] % at a fair price
:~ joint(U,V,N).                            [-N@2, U, V]    % help each other
:~ pursues(U,mine(_,_)), acts(U,bomb), spare_bombs(1), engaged(V), V != U. [8@2, U, last] % leave the last bomb to a fighter
:~ acts(U,A), A != wait.                    [ 1@1, U]       % do nothing for nothing

#show does/3.
