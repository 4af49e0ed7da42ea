"""Go's callers. `check_calls` explains the comments in each project."""

SHAPES = {
    "go.mod": "module example.com/app\n",
    "shapes/types.go": """package shapes
type Shape interface { Area() int }
type Circle struct{}
type Square struct{}
type Squares []*Square
""",
    "shapes/area.go": """package shapes
func (c *Circle) Area() int { return 0 }
func (s Square) Area() int { return 0 }
func New() (*Circle, error) { return nil, nil }
""",
}


def test_names_follow_packages_and_their_aliases(check_calls):
    check_calls(
        SHAPES
        | {
            "shapes/more.go": "package shapes\nfunc more() { New() } // calls New",
            "main.go": """package main
import (
    "errors"
    geo "example.com/app/shapes"
)
func main() {
    geo.New() // calls New
    errors.New("")
    New := func() {}
    New() // may call New
}
""",
        }
    )


def test_methods_follow_results_embedding_ranges_and_type_switches(check_calls):
    check_calls(
        SHAPES
        | {
            "main.go": """package main
import "example.com/app/shapes"
type Tile struct {
    shapes.Square
    named map[string]*shapes.Circle
}
func use(tile Tile, all shapes.Squares, shape shapes.Shape) {
    circle, _ := shapes.New() // calls New
    circle.Area() // calls Circle.Area
    tile.Area() // calls Square.Area
    tile.named["a"].Area() // calls Circle.Area
    for _, circle := range all {
        circle.Area() // calls Square.Area
    }
    shape.Area() // calls Shape.Area
    switch each := shape.(type) {
    case *shapes.Circle:
        each.Area() // calls Circle.Area
    }
}
""",
        }
    )


def test_type_parameters_are_filled_by_arguments(check_calls):
    check_calls(
        SHAPES
        | {
            "main.go": """package main
import "example.com/app/shapes"
type Box[T any] struct { item T }
func (b Box[T]) Get() T { return b.item }
func First[T any](items []T) T { return items[0] }
func use(box Box[shapes.Square], circles []shapes.Circle) {
    box.item.Area() // calls Square.Area
    box.Get().Area() // calls Box.Get, Square.Area
    head := First(circles) // calls First
    head.Area() // calls Circle.Area
}
""",
        }
    )
