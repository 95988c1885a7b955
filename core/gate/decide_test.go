package gate

import "testing"

func TestAPanicInTheRulesHolds(t *testing.T) {
	if verdict := decide(Context{}, floor, func(*judge) { panic("a bug") }); !verdict.Hold || verdict.Reason == "" {
		t.Fatalf("the verdict is %+v", verdict)
	}
}
