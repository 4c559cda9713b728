(define (problem fetch-the-gold)
  (:domain vault)
  (:objects study cellar vault - room
            oak hatch steel - door
            key gold - item)
  (:init (in hall) (lies key study) (lies gold vault)
         (joins oak hall study) (joins oak study hall)
         (joins hatch hall cellar) (joins hatch cellar hall)
         (joins steel cellar vault) (joins steel vault cellar)
         (wired oak) (wired hatch)
         (shut oak) (shut steel) (fits key steel))
  (:goal (and (has gold) (in hall))))
