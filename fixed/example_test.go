package fixed_test

import (
	"fmt"

	"github.com/biota/biota/fixed"
)

func Example() {
	const (
		dt    = fixed.One / 60
		speed = 7 * fixed.One / 2
	)
	pos := fixed.Vec2{}
	target := fixed.Vec2{X: 30 * fixed.One, Y: 40 * fixed.One}

	ticks := 0
	for !pos.Within(target, fixed.Half) {
		pos = pos.Add(target.Sub(pos).WithLen(speed.Mul(dt)))
		ticks++
	}
	fmt.Println(ticks, pos.X.Round(), pos.Y.Round())
	// Output: 849 30 40
}

func ExampleNum_Mul() {
	x := fixed.MustParse("1.5")
	fmt.Println(x.Mul(x), x*3)
	// Output: 2.25 4.5
}

func ExampleNum_Div() {
	fmt.Println(fixed.One.Div(3*fixed.One), fixed.One.Div(fixed.Step) == fixed.Max)
	// Output: 0.3333333333 true
}

func ExampleNum_Sqrt() {
	fmt.Println(fixed.FromInt(2).Sqrt())
	// Output: 1.4142135624
}

func ExampleNum_Lerp() {
	fmt.Println(fixed.FromInt(10).Lerp(fixed.FromInt(20), fixed.Ratio(1, 4)))
	// Output: 12.5
}

func ExampleNum_WrapAngle() {
	heading, wanted := 3*fixed.One, -3*fixed.One
	const turnRate = fixed.One / 8
	heading += (wanted - heading).WrapAngle().Clamp(-turnRate, turnRate)
	fmt.Println(heading)
	// Output: 3.125
}

func ExampleAtan2() {
	fmt.Println(fixed.Atan2(fixed.One, 0) == fixed.HalfPi, fixed.HalfPi.Sin(), fixed.Pi.Cos())
	// Output: true 1 -1
}

func ExampleParse() {
	fmt.Println(fixed.Parse("0.1"))
	_, err := fixed.Parse("1,5")
	fmt.Println(err)
	// Output:
	// 0.1 <nil>
	// fixed: parsing "1,5": invalid syntax: write a decimal such as -12.5
}

func ExampleVec2_Normalize() {
	v := fixed.Vec2{X: 300_000_000 * fixed.One, Y: -400_000_000 * fixed.One}
	fmt.Println(v.Len(), v.Normalize())
	// Output: 500000000 (0.6, -0.8)
}

func ExampleVec3_Cross() {
	fmt.Println(fixed.Vec3{X: fixed.One}.Cross(fixed.Vec3{Y: fixed.One}))
	// Output: (0, 0, 1)
}
