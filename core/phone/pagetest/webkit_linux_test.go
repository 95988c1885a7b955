package pagetest_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"voxa/core/voxatest"
	"voxa/core/voxatest/browsertest"
	"voxa/core/voxatest/geminitest"
	"voxa/core/voxatest/phonetest"
)

// webKit is Safari's engine, in its Linux port, over WebDriver. It is not iOS.
type webKit struct {
	driver  *phonetest.Device
	session string
}

func openWebKit(home *voxatest.Home) webKit {
	t := home.T
	browsers, _ := filepath.Glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")
	if len(browsers) == 0 {
		t.Fatal("WebKit is not installed; run `make tools`")
	}
	// The display and the port are free, since the network and the processes are the test's own.
	for _, argv := range [][]string{{"Xvfb", ":77", "-screen", "0", "1280x900x24", "-nolisten", "unix", "-listen", "tcp", "-nolock", "-ac"}, {"WebKitWebDriver", "--port=4444"}} {
		cmd := home.Command(voxatest.Tool(t, argv[0]), argv[1:]...)
		cmd.Env = home.Env.With("DISPLAY=127.0.0.1:77", "WEBKIT_DISABLE_COMPOSITING_MODE=1", "NO_AT_BRIDGE=1")
		voxatest.Must(t, cmd.Start())
		go func() { _ = cmd.Wait() }()
	}
	voxatest.Eventually(t, "the display and the driver listen", func() bool {
		sockets, _ := os.ReadFile("/proc/net/tcp")
		return strings.Contains(string(sockets), fmt.Sprintf(":%X ", 4444)) && strings.Contains(string(sockets), fmt.Sprintf(":%X ", 6077))
	})
	w := webKit{driver: phonetest.Stranger(t, "http://127.0.0.1:4444", nil)}
	w.session = "/" + w.do("", args{"capabilities": args{"alwaysMatch": args{"webkitgtk:browserOptions": args{
		"binary": browsers[len(browsers)-1],
		"args":   []string{"--automation", "--enable-media-stream=true", "--enable-mock-capture-devices=true", "--autoplay-policy=allow"},
	}}}}).Get("sessionId").Str
	return w
}

func (w webKit) do(path string, form any) gjson.Result {
	w.driver.T.Helper()
	status, body := w.driver.Request("/session"+w.session+path, form)
	if status != http.StatusOK {
		w.driver.T.Fatalf("%s: %s", path, body)
	}
	return gjson.Get(body, "value")
}

func (w webKit) until(expression string) {
	w.driver.T.Helper()
	voxatest.Eventually(w.driver.T, expression, func() bool {
		time.Sleep(100 * time.Millisecond)
		_, body := w.driver.Request("/session"+w.session+"/execute/sync", args{"script": "return Boolean(" + expression + ")", "args": []any{}})
		return gjson.Get(body, "value").Type == gjson.True
	})
}

func (w webKit) element(selector string) string {
	return "/element/" + w.do("/element", args{"using": "css selector", "value": selector}).Get("element-*").Str
}

func TestSmokeInWebKit(t *testing.T) {
	if !isolated(t) {
		return
	}
	home, ip := voxatest.NewHome(t), voxatest.Tool(t, "ip")
	home.Run(ip, "link", "set", "lo", "up")
	gemini := geminitest.New(t)
	home.Setenv(gemini.Env()...)
	v := home.Start()
	w := openWebKit(home)
	w.do("/url", args{"url": phonetest.Link(v).Get("local_url").Str})
	w.until(`document.body.innerText.includes("Start with a project")`)

	v.Model.On("hello", voxatest.Bash("touch greeted"), voxatest.Say("Hello from **Claude**."))
	v.Open("storefront")
	w.until(`document.querySelector("h1").textContent === "storefront"`)
	w.do(w.element("textarea")+"/value", args{"text": "write hello in a file\ue007"})
	w.until(`document.querySelector(".card .primary:enabled") && !document.querySelector(".card").getAnimations().length`)
	if browsertest.Shooting() {
		picture, err := base64.StdEncoding.DecodeString(w.do("/screenshot", nil).Str)
		voxatest.Must(t, err)
		home.Write(filepath.Join(voxatest.Root(), "build", "screens", "webkit.png"), string(picture))
	}
	w.do(w.element(".card .primary")+"/click", args{})
	w.until(`document.querySelector(".markdown strong")?.textContent === "Claude"`)

	w.do(w.element("#talk")+"/click", args{})
	gemini.Accept().WaitAudio(6400)
}
