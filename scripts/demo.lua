stage { duration = 2 }
layers.objects:circle { name = "ball", x = 100, y = 180, r = 30, fill = "tomato" }:to(2, { x = 540 })
