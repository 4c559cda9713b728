(define (problem wolf-goat-cabbage)
  (:domain river)
  (:objects wolf goat cabbage - cargo
            left right - bank)
  (:init (eats wolf goat) (eats goat cabbage)
         (farmer-at left) (at wolf left) (at goat left) (at cabbage left))
  (:goal (forall (?thing - cargo) (at ?thing right))))
