package pagetest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"

	"voxa/core/voxatest"
	"voxa/core/voxatest/browsertest"
)

type args = voxatest.Args

const (
	cartBefore = "export function total(items) {\n  let sum = 0;\n  for (const item of items) {\n    sum += item.price;\n  }\n  return sum;\n}\n"
	cartFixed  = "The total ignored quantities. I fixed it in `src/cart.js`:\n\n- each price is now multiplied by its **quantity**\n- an empty cart still comes to 0\n\nAll 24 tests pass."
)

// tour is a day's work with the real Claude Code, which passes through every screen.
type tour struct {
	*browsertest.Page
	v   *voxatest.Voxa
	dir string
	// suffix tells one language's screenshots from another's.
	suffix string
}

func TestEveryScreen(t *testing.T) {
	home := voxatest.NewHome(t)
	s := &tour{dir: home.Project("storefront")}
	home.Write("code/storefront/src/cart.js", cartBefore)
	home.Write("code/storefront/dev.sh", "echo ready on port 5173\nexec sleep 600\n")
	home.Write("code/storefront/uploads/logo.txt", "logo\n")
	home.Run("sh", "-c", "cd code/storefront && git init -q && git add src dev.sh && git commit -qm 'Add the cart'")
	home.WriteJSON(".claude/settings.json", args{"permissions": args{"defaultMode": "default", "allow": []string{"mcp__voxcaster"}}})
	home.Project("website")
	s.v, s.Page = home.Start(), browsertest.Open(t, browsertest.Options{})
	s.PairLocally(s.v)

	s.openFolder()
	s.approveEdit()
	s.answerQuestion()
	s.declineDanger()
	s.queueAndEscape()
	s.attachTerminal()
	s.lookAround()
	s.inArabic()
	s.windDown()
}

// say translates one of the page's phrases, as the page does.
func (s *tour) say(phrase string) string {
	return browsertest.Eval[string](s.Page, fmt.Sprintf("import('/app/words.js').then(({t}) => t(%q))", phrase))
}

func (s *tour) tap(phrase string) {
	s.T.Helper()
	s.Tap(s.say(phrase))
}

// shot also checks that a screen reader has a name for every control.
func (s *tour) shot(name string) {
	s.T.Helper()
	for _, node := range browsertest.Call(s.Page, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if node.Ignored || node.Role == nil {
			continue
		}
		role := strings.Trim(string(node.Role.Value), `"`)
		control := slices.Contains([]string{"button", "textbox", "searchbox", "switch", "checkbox", "combobox", "link", "image", "dialog"}, role)
		if control && (node.Name == nil || len(node.Name.Value) <= len(`""`)) {
			s.T.Errorf("a %s on the screen %s has no name", role, name)
		}
	}
	s.Shot(name + s.suffix)
}

func (s *tour) openFolder() {
	s.Tap("Open a folder")
	s.Tap("code")
	s.See("website")
	s.shot("folders")
	s.Tap("storefront")
	s.See("uploads")
	s.Tap("Start here")
	s.Tap("Yes, I trust this folder")
	s.See("What should Claude do?")
}

func (s *tour) approveEdit() {
	cart := filepath.Join(s.dir, "src", "cart.js")
	s.v.Model.On("cart total",
		voxatest.Use("mcp__voxcaster__pty_spawn", args{"title": "Dev server", "command": "sh", "args": []string{"dev.sh"}}),
		voxatest.Use("Read", args{"file_path": cart}),
		voxatest.Use("Edit", args{"file_path": cart, "old_string": "item.price;", "new_string": "item.price * item.quantity;"}),
		voxatest.Say(cartFixed))
	s.Enter("Message", "Fix the cart total")
	s.Until(`document.querySelector(".card .diff .added")?.textContent.includes("item.quantity")`)
	s.shot("card-diff")
	s.Tap("Approve")
	s.See("All 24 tests pass.")
	s.Until(`document.querySelector(".markdown li strong")`)
	s.shot("chat")
}

func (s *tour) answerQuestion() {
	option := func(label, description string) args { return args{"label": label, "description": description} }
	s.v.Model.On("checkout", voxatest.Use("AskUserQuestion", args{"questions": []args{{
		"question": "Which ways to pay should the checkout take?", "header": "Payment", "multiSelect": true,
		"options": []args{option("Cards", "Visa and Mastercard"), option("Apple Pay", "Needs a merchant id"), option("Invoice", "For business customers")},
	}}}), voxatest.Step{Then: func(turn voxatest.Turn) voxatest.Step {
		if strings.Contains(turn.ToolResult, "Cards, Invoice") {
			return voxatest.Say("Cards and invoices it is.")
		}
		return voxatest.Say(turn.ToolResult)
	}})
	s.Enter("Message", "Now add a checkout page")
	s.Tap("Cards")
	s.Tap("Invoice")
	s.shot("card-question")
	s.Tap("Send")
	s.See("Cards and invoices it is.")
}

func (s *tour) declineDanger() {
	s.v.Model.On("tidy", voxatest.Bash("rm -rf uploads"), voxatest.Say("I left the uploads alone."))
	s.Enter("Message", "And tidy up the project")
	s.Until(`document.querySelector(".card.dangerous pre")?.textContent === "rm -rf uploads"`)
	s.See("deletes")
	s.Find("Approve")
	s.shot("card-danger")
	s.Resize(1360, 820)
	s.Tap("Changes")
	s.See("Dev server", "rm -rf uploads", "item.price * item.quantity")
	s.shot("desktop-card")
	s.Resize(browsertest.PhoneWidth, browsertest.PhoneHeight)
	s.Tap("Chat")
	s.Tap("Do something else…")
	s.Enter("What should Claude do instead?", "keep those files")
	s.See("I left the uploads alone.")
	if _, err := os.Stat(filepath.Join(s.dir, "uploads", "logo.txt")); err != nil || !strings.Contains(s.v.Model.Last().Body, "keep those files") {
		s.T.Fatalf("after declining: %v, and Claude was told %q", err, s.v.Model.Last().ToolResult)
	}
}

func (s *tour) queueAndEscape() {
	s.v.Model.On("release notes", voxatest.Step{Text: "Reading the commits since the last tag.\n", During: make(chan struct{})})
	s.Enter("Message", "Write the release notes")
	s.See("Reading the commits since the last tag.")
	s.Enter("Message", "Update the screenshots in the README")
	s.See("Queued")
	s.shot("chat-working")
	s.Tap("Sessions")
	s.See("Queue for storefront", "Dev server")
	s.shot("queue")
	s.Tap("Remove")
	s.Gone("Queue for storefront")

	s.Tap("Terminal")
	s.Until(`[...document.querySelectorAll(".screen span")].some((span) => span.style.color)`)
	s.See("Write the release notes")
	s.Tap("Press Escape")
	s.See("Interrupted")
	if slices.Contains(s.v.Model.Prompts(), "Update the screenshots in the README") {
		s.T.Fatal("the removed task ran")
	}
}

func (s *tour) attachTerminal() {
	s.v.OpenClaude("own", s.v.Project("billing-api"))
	s.Tap("Sessions")
	s.See("billing-api")
	s.shot("terminals")
	s.Tap("Attach")
	s.Until(`document.querySelector("h1").textContent === "billing-api"`)
	s.Tap("Sessions")
	s.Tap("storefront")
	s.Until(`document.querySelector("h1").textContent === "storefront"`)
}

// lookAround visits the screens that only read.
func (s *tour) lookAround() {
	s.tap("Terminal")
	s.Until(`document.querySelector(".screen span")`)
	s.shot("terminal")
	s.tap("Changes")
	s.See("main", "src/cart.")
	s.shot("changes")
	s.tap("Commit")
	s.Enter(s.say("Describe the commit"), "Count quantities")
	s.Until(`document.querySelector(".card")?.textContent.includes("Count quantities")`)
	s.Find(s.say("Cancel"))
	s.shot("card-git")
	s.Run(`document.querySelector(".card .primary").click()`)
	s.See(s.say("No changes"))
	s.Until(`[...document.querySelectorAll(".voxa")].some((note) => note.textContent.includes("ommitted"))`)
	s.shot("changes-none")

	s.tap("Sessions")
	s.shot("sessions")
	s.Tap("Dev server")
	s.Until(`document.querySelector("dialog .screen")?.textContent.includes("ready on port 5173")`)
	s.shot("job")
	s.tap("Close")
	s.tap("Resume a conversation")
	s.Until(`document.querySelector("dialog .row")`)
	s.shot("conversations")
	s.tap("Close")

	s.tap("Chat")
	s.tap("Session options")
	s.Until(`/^\$0\.\d*[1-9]/.test(document.querySelector(".figures dd").textContent)`)
	s.shot("session")
	s.tap("History")
	s.Until(`document.querySelector("dialog .markdown strong")?.textContent === "quantity"`)
	s.shot("history")
	s.tap("Close")
	s.tap("Settings")
	s.shot("settings")
	s.Do(chromedp.KeyEvent("\x1b"))
}

func (s *tour) inArabic() {
	s.Tap("Settings")
	s.Run(`const choice = document.querySelector("select"); choice.value = "ar-SA"; setTimeout(() => choice.dispatchEvent(new Event("change")))`)
	s.Until(`document.dir === "rtl"`)
	s.Online()
	s.suffix = "-ar"
	const request = "أضف اختبارًا لدالة total في الملف cart.js"
	s.v.Model.On(request, voxatest.Bash("touch src/cart.test.js"),
		voxatest.Say("أضفت الاختبار في `src/cart.test.js`، وهو يغطي:\n\n- السلة الفارغة\n- الكميات **المتعددة**\n\n```js\nexpect(total([])).toBe(0);\n```"))
	s.Enter(s.say("Message"), request)
	s.See("touch src/cart.test.js")
	s.Find(s.say("Approve"))
	s.shot("card")
	s.tap("Approve")
	s.See("السلة الفارغة")
	s.Until(`[...document.querySelectorAll(".markdown")].at(-1).querySelector("ul").matches(":dir(rtl)")`)
	s.Until(`document.querySelector(".markdown ul").matches(":dir(ltr)")`)
	s.shot("chat")
	if browsertest.Shooting() {
		s.lookAround()
		s.tap("Sessions")
		s.tap("Open a folder")
		s.See("~")
		s.shot("folders")
		s.tap("Close")
		s.Resize(1360, 820)
		s.shot("desktop")
		s.Resize(browsertest.PhoneWidth, browsertest.PhoneHeight)
	}
}

// windDown uses the buttons that end things.
func (s *tour) windDown() {
	options := func(session string) { s.Tap(strings.Replace(s.say("Options for {}"), "undefined", session, 1)) }
	s.tap("Sessions")
	s.Tap("Dev server")
	s.tap("Stop")
	s.Until(`!document.querySelector("dialog")`)
	s.See(s.say("Stopped"))

	options("storefront")
	s.tap("Compact the context")
	voxatest.Eventually(s.T, "the conversation is compacted", func() bool {
		return strings.Contains(s.v.Model.Last().Prompt, "summary") && !s.v.Events.State().Sessions[0].Status.Busy()
	})
	s.Until(`!document.querySelector("dialog")`)
	options("storefront")
	s.tap("Clear the context")
	s.tap("Clear")
	s.Toast("Ran /clear in storefront")

	options("billing-api")
	s.tap("Detach")
	s.Find(s.say("Attach"))
	options("storefront")
	s.tap("Close the session")
	s.Tap("Close")
	s.Toast("Closed storefront")
	voxatest.Eventually(s.T, "no session is left", func() bool { return len(s.v.Events.State().Sessions) == 0 })
}
