package browsertest

import (
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"voxa/core/voxatest"
)

// The size of the screen, in CSS pixels.
const (
	PhoneWidth  = 390
	PhoneHeight = 844
)

//go:embed probes.js
var probes string

func (p *Page) patience() (context.Context, context.CancelFunc) {
	return context.WithTimeout(p.ctx, voxatest.Patience)
}

// Call runs a command of the DevTools protocol that must succeed.
func Call[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.T.Helper()
	ctx, cancel := p.patience()
	defer cancel()
	result, err := chromedp.Call(ctx, command, params)
	voxatest.Must(p.T, err)
	return result
}

// Do runs actions that must succeed.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.T.Helper()
	ctx, cancel := p.patience()
	defer cancel()
	voxatest.Must(p.T, chromedp.Do(ctx, actions...))
}

func evaluate[T any](p *Page, expression string) (T, error) {
	ctx, cancel := p.patience()
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Eval returns the value of a JavaScript expression, awaited.
func Eval[T any](p *Page, expression string) T {
	p.T.Helper()
	value, err := evaluate[T](p, expression)
	voxatest.Must(p.T, err)
	return value
}

// Run runs JavaScript statements.
func (p *Page) Run(statements string) {
	p.T.Helper()
	Eval[bool](p, "(async () => {"+statements+"; return true})()")
}

// Until waits for a JavaScript expression to be true, across page loads.
func (p *Page) Until(expression string) {
	p.T.Helper()
	voxatest.Eventually(p.T, expression, func() bool {
		holds, _ := evaluate[bool](p, "(async () => Boolean("+expression+"))()")
		if !holds {
			time.Sleep(40 * time.Millisecond)
		}
		return holds
	})
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// Go opens an address. It does not wait, since the page may move on or load again by itself.
func (p *Page) Go(url string) {
	p.T.Helper()
	p.Run("window.left = true; setTimeout(() => { location.href = " + quote(url) + " })")
}

// Reload loads the page again, and returns once the old one has gone.
func (p *Page) Reload() {
	p.T.Helper()
	p.Run("window.left = true; setTimeout(() => location.reload())")
	p.Until("!window.left")
}

// See waits until the page shows each text.
func (p *Page) See(texts ...string) {
	p.T.Helper()
	for _, text := range texts {
		p.Until("document.body.innerText.includes(" + quote(text) + ")")
	}
}

// Toast waits until the page has shown a passing message with this text.
func (p *Page) Toast(text string) {
	p.T.Helper()
	p.Until("probe.toasts.some((toast) => toast.includes(" + quote(text) + "))")
}

// Gone waits until the page no longer shows a text.
func (p *Page) Gone(text string) {
	p.T.Helper()
	p.Until("!document.body.innerText.includes(" + quote(text) + ")")
}

// Find waits for the control with this label or text to be within reach, and returns its centre.
func (p *Page) Find(name string) (x, y float64) {
	p.T.Helper()
	return p.locate("find", name)
}

func (p *Page) locate(probe, name string) (x, y float64) {
	p.T.Helper()
	call := "probe." + probe + "(" + quote(name) + ")"
	var point []float64
	voxatest.Eventually(p.T, "the control "+quote(name)+" is within reach", func() bool {
		if point, _ = evaluate[[]float64](p, call); len(point) == 0 {
			time.Sleep(40 * time.Millisecond)
		}
		return len(point) > 0
	})
	return point[0], point[1]
}

// Tap presses the control with this label or text. If the control moves away first, the press does nothing and is made again.
func (p *Page) Tap(name string) {
	p.T.Helper()
	voxatest.Eventually(p.T, "a tap lands on "+quote(name), func() bool {
		p.Do(chromedp.MouseClickXY(p.locate("aim", name)))
		missed, _ := evaluate[bool](p, "Boolean(probe.target)")
		return !missed
	})
}

// Enter types into the field with this label, and presses Enter.
func (p *Page) Enter(label, text string) {
	p.T.Helper()
	p.Tap(label)
	Call(p, input.InsertText, input.InsertTextParams{Text: text})
	p.Do(chromedp.KeyEvent("\r"))
}

// Resize sets the size of the screen. A narrow one is a phone's.
func (p *Page) Resize(width, height int64) {
	p.T.Helper()
	scale := 1.0
	if Shooting() {
		scale = 2
	}
	Call(p, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, DeviceScaleFactor: scale, Mobile: width < 700,
	})
}

// Shooting reports whether screenshots are wanted.
func Shooting() bool { return os.Getenv("VOXATEST_SCREENS") != "" }

// Shot checks that nothing sticks out of the screen and, when screenshots are wanted, takes one in each theme.
func (p *Page) Shot(name string) {
	p.T.Helper()
	if !Eval[bool](p, "document.documentElement.scrollWidth <= document.documentElement.clientWidth") {
		p.T.Errorf("the screen %s is wider than the window", name)
	}
	if !Shooting() {
		return
	}
	dir := filepath.Join(voxatest.Root(), "build", "screens")
	voxatest.Must(p.T, os.MkdirAll(dir, 0o755))
	for _, theme := range []string{"dark", "light"} {
		Call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}})
		p.Run(`document.querySelector(".toast")?.remove(); if (!document.querySelector(".typing")) document.activeElement.blur();
			await new Promise(requestAnimationFrame);
			for (const a of document.getAnimations()) if (a.effect.getTiming().iterations < Infinity) a.finish()`)
		image, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		voxatest.Must(p.T, err)
		voxatest.Must(p.T, os.WriteFile(filepath.Join(dir, name+"."+theme+".png"), image, 0o644))
	}
}
