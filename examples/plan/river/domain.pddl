; A farmer ferries things over a river, one at a time, and must not leave one thing alone with another that it eats.
; This domain shows quantifiers, implication and equality.
(define (domain river)
  (:requirements :adl)
  (:types cargo bank)
  (:predicates (at ?thing - cargo ?bank - bank)
               (farmer-at ?bank - bank)
               (eats ?eater ?food - cargo))

  (:action row-alone
    :parameters (?from ?to - bank)
    :precondition (and (farmer-at ?from)
                       (not (= ?from ?to))
                       (forall (?eater ?food - cargo)
                         (imply (eats ?eater ?food) (not (and (at ?eater ?from) (at ?food ?from))))))
    :effect (and (not (farmer-at ?from)) (farmer-at ?to)))

  (:action ferry
    :parameters (?thing - cargo ?from ?to - bank)
    :precondition (and (farmer-at ?from)
                       (at ?thing ?from)
                       (not (= ?from ?to))
                       (forall (?eater ?food - cargo)
                         (imply (and (eats ?eater ?food) (at ?eater ?from) (at ?food ?from))
                                (or (= ?thing ?eater) (= ?thing ?food)))))
    :effect (and (not (farmer-at ?from)) (farmer-at ?to)
                 (not (at ?thing ?from)) (at ?thing ?to))))
