; A robot fetches things from locked rooms. A lever opens some doors and shuts others.
; This domain shows constants, negative preconditions and conditional effects.
(define (domain vault)
  (:requirements :typing :negative-preconditions :conditional-effects)
  (:types room door item)
  (:constants hall - room)
  (:predicates (in ?room - room)
               (lies ?item - item ?room - room)
               (has ?item - item)
               (joins ?door - door ?from ?to - room)
               (shut ?door - door)
               (fits ?key - item ?door - door)
               (wired ?door - door))

  (:action walk
    :parameters (?door - door ?from ?to - room)
    :precondition (and (in ?from) (joins ?door ?from ?to) (not (shut ?door)))
    :effect (and (not (in ?from)) (in ?to)))

  (:action take
    :parameters (?item - item ?room - room)
    :precondition (and (in ?room) (lies ?item ?room))
    :effect (and (not (lies ?item ?room)) (has ?item)))

  (:action unlock
    :parameters (?door - door ?key - item ?from ?to - room)
    :precondition (and (in ?from) (joins ?door ?from ?to) (shut ?door) (has ?key) (fits ?key ?door))
    :effect (not (shut ?door)))

  (:action pull-lever
    :parameters ()
    :precondition (in hall)
    :effect (forall (?door - door)
              (and (when (and (wired ?door) (shut ?door)) (not (shut ?door)))
                   (when (and (wired ?door) (not (shut ?door))) (shut ?door))))))
