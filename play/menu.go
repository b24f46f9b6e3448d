package play

import (
	"fmt"
	"math"

	"github.com/biota/biota"
)

// Menu is what a lobby asks: the host for the settings S, and each player for a choice C.
// Use struct{} for either if there is none. Raise the rules' Version when it changes.
type Menu[S, C any] struct {
	Settings []Field[S] // up to 8
	Choice   []Field[C] // up to 8

	// Setup fills the new world of a lobby's match, in place of Rules.Setup. There is a choice
	// for each seat; a vacant one has the defaults. Whatever a peer sends, each field
	// holds one of the values that were offered.
	Setup func(w *biota.World, settings S, choices []C)
}

// AnyMenu is a [Menu] of any types.
type AnyMenu interface {
	questions() (settings, choice []Question)
	check() error
	setup(w *biota.World, settings Answers, choices []Answers)
}

// Field is one line of a [Menu], which sets a part of a T. [Pick] makes it.
type Field[T any] struct {
	question Question
	set      func(to *T, answer int)
}

// Pick returns a field that offers up to 256 values for a part of a T. The first is the
// default. Each is shown as package fmt prints it, so give its type a String method.
func Pick[T, V any](name string, part func(*T) *V, values ...V) Field[T] {
	f := Field[T]{question: Question{Name: name}, set: func(to *T, answer int) { *part(to) = values[answer] }}
	for _, v := range values {
		f.question.Labels = append(f.question.Labels, fmt.Sprint(v))
	}
	return f
}

// Question is a [Field] as a lobby's screen shows it.
type Question struct {
	Name   string
	Labels []string // of its values
}

// Answers holds, for each of some questions, the place of a value in its list.
type Answers [8]uint8

// Label returns the text of an answer. One that is out of range counts as the default.
func (q Question) Label(answer uint8) string { return q.Labels[q.valid(answer)] }

func (q Question) valid(answer uint8) int {
	if int(answer) >= len(q.Labels) {
		return 0
	}
	return int(answer)
}

func (m Menu[S, C]) questions() (settings, choice []Question) {
	return questionsOf(m.Settings), questionsOf(m.Choice)
}

func questionsOf[T any](fields []Field[T]) (questions []Question) {
	for _, f := range fields {
		questions = append(questions, f.question)
	}
	return questions
}

func (m Menu[S, C]) check() error {
	settings, choice := m.questions()
	if most := len(Answers{}); m.Setup == nil || len(settings) > most || len(choice) > most {
		return fmt.Errorf("play: a Menu needs a Setup, and at most %d fields each in Settings and Choice", most)
	}
	for _, q := range append(settings, choice...) {
		if len(q.Labels) < 1 || len(q.Labels) > math.MaxUint8+1 {
			return fmt.Errorf("play: the field %q of the Menu has %d values: give Pick from 1 to 256", q.Name, len(q.Labels))
		}
	}
	return nil
}

func (m Menu[S, C]) setup(w *biota.World, settings Answers, choices []Answers) {
	typed := make([]C, len(choices))
	for seat, answers := range choices {
		typed[seat] = fill(m.Choice, answers)
	}
	m.Setup(w, fill(m.Settings, settings), typed)
}

func fill[T any](fields []Field[T], answers Answers) (value T) {
	for i, f := range fields {
		f.set(&value, f.question.valid(answers[i]))
	}
	return value
}
