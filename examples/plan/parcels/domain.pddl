; A van drives along roads and takes any number of parcels. A drone flies one parcel anywhere, at a price.
; This domain shows types and action costs.
(define (domain parcels)
  (:requirements :strips :typing :action-costs)
  (:types place thing - object
          parcel van - thing)
  (:predicates (at ?thing - thing ?place - place)
               (in ?parcel - parcel ?van - van)
               (road ?from ?to - place))
  (:functions (distance ?from ?to - place) (total-cost) - number)

  (:action drive
    :parameters (?van - van ?from ?to - place)
    :precondition (and (at ?van ?from) (road ?from ?to))
    :effect (and (not (at ?van ?from)) (at ?van ?to) (increase (total-cost) (distance ?from ?to))))

  (:action load
    :parameters (?parcel - parcel ?van - van ?place - place)
    :precondition (and (at ?van ?place) (at ?parcel ?place))
    :effect (and (not (at ?parcel ?place)) (in ?parcel ?van) (increase (total-cost) 1)))

  (:action unload
    :parameters (?parcel - parcel ?van - van ?place - place)
    :precondition (and (at ?van ?place) (in ?parcel ?van))
    :effect (and (not (in ?parcel ?van)) (at ?parcel ?place) (increase (total-cost) 1)))

  (:action fly
    :parameters (?parcel - parcel ?from ?to - place)
    :precondition (at ?parcel ?from)
    :effect (and (not (at ?parcel ?from)) (at ?parcel ?to) (increase (total-cost) 15))))
