% The strongest shipped bot: follow the search, and break its ties by simple habits.
% Put your own preferences above level 5 to overrule the search, or below level 3 to refine it.
% Input:  option(D), wins(D), loses(D), fill(D,N), value(D,V), exits(D,N).
% Output: move(D).
#defined wins/1.  #defined loses/1.  #defined fill/2.

% Choose
{ move(D) : option(D) } = 1.

% Prefer. A higher level outranks all the lower ones together.
:~ move(D), wins(D).    [-1@5] % a proven win
:~ move(D), loses(D).   [ 1@5] % a proven loss
:~ move(D), fill(D,N).  [-N@4] % once alone, last as long as possible
:~ move(D), value(D,V). [-V@3] % otherwise, what the search thinks best
:~ move(D), exits(D,N). [ N@1] % hug walls

#show move/1.
