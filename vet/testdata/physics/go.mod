module example.com/physics

go 1.26.0
