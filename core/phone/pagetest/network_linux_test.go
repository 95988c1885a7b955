package pagetest_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"voxa/core/voxatest"
	"voxa/core/voxatest/browsertest"
	"voxa/core/voxatest/phonetest"
)

const (
	laptopIP = "10.77.0.1"
	movedIP  = "10.77.0.7"
)

// isolated runs the test again with a network, mounts and processes of its own, and reports whether this is that run.
func isolated(t *testing.T) bool {
	if os.Getenv("VOXATEST_ISOLATED") != "" {
		return true
	}
	cmd := exec.Command(voxatest.Tool(t, "unshare"), "--map-root-user", "--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child",
		// A shell is the first process, to reap the orphans.
		"sh", "-c", `"$@"; exit`, "sh", os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "VOXATEST_ISOLATED=1", "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

// neighbour is another machine on the laptop's network, on which Avahi runs.
type neighbour struct {
	*voxatest.Home
	ip string
}

func newNetwork(home *voxatest.Home) neighbour {
	n := neighbour{home, voxatest.Tool(home.T, "ip")}
	// Avahi wants a folder in /run, and a user of its own, which a user namespace lacks.
	home.Write("passwd", "root:x:0:0::/:\navahi:x:0:0::/:\n")
	home.Write("group", "root:x:0:\navahi:x:0:\n")
	voxatest.Must(home.T, syscall.Mount("tmpfs", "/run", "tmpfs", 0, ""))
	for _, file := range []string{"passwd", "group"} {
		voxatest.Must(home.T, syscall.Mount(home.Path(file), "/etc/"+file, "", syscall.MS_BIND, ""))
	}
	for _, step := range []string{
		"link set lo up", "netns add phone", "link add en0 type veth peer name wlan0 netns phone",
		"address add " + laptopIP + "/24 dev en0", "link set en0 up",
		"-n phone address add 10.77.0.2/24 dev wlan0", "-n phone link set wlan0 up",
	} {
		n.configure(step)
	}
	voxatest.Eventually(home.T, "the link is up", func() bool { return strings.Contains(n.configure("link show en0"), "state UP") })
	return n
}

func (n neighbour) configure(command string) string { return n.Run(n.ip, strings.Fields(command)...) }

func (n neighbour) command(program string, args ...string) *exec.Cmd {
	cmd := n.Command("nsenter", append([]string{"--net=/run/netns/phone", voxatest.Tool(n.T, program)}, args...)...)
	cmd.Env = n.Env.With("DBUS_SYSTEM_BUS_ADDRESS=unix:path=/run/bus")
	return cmd
}

func (n neighbour) start(program string, args ...string) {
	cmd := n.command(program, args...)
	voxatest.Must(n.T, cmd.Start())
	n.T.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
}

func (n neighbour) startAvahi() {
	n.Write("bus.conf", `<busconfig><listen>unix:path=/run/bus</listen><policy context="default">
		<allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`)
	n.Write("avahi.conf", "[server]\nhost-name=phone\nuse-ipv6=no\n[wide-area]\nenable-wide-area=no\n[publish]\ndisable-publishing=yes\n")
	n.start("dbus-daemon", "--nofork", "--config-file", n.Path("bus.conf"))
	voxatest.Eventually(n.T, "the bus listens", func() bool {
		_, err := os.Stat("/run/bus")
		return err == nil
	})
	n.start("avahi-daemon", "--no-drop-root", "--no-chroot", "--no-rlimits", "--file", n.Path("avahi.conf"))
}

// learns runs one of Avahi's tools until it prints want, and returns all that it printed.
func (n neighbour) learns(want, program string, args ...string) (output string) {
	n.T.Helper()
	voxatest.Eventually(n.T, fmt.Sprint(program, " prints ", want), func() bool {
		printed, _ := n.command(program, args...).CombinedOutput()
		output = string(printed)
		return strings.Contains(output, want)
	})
	return output
}

func TestPairingOnTheLocalNetwork(t *testing.T) {
	if !isolated(t) {
		return
	}
	home := voxatest.NewHome(t)
	network := newNetwork(home)
	home.Env = home.Env.Without(func(name string) bool { return name == "VOXA_LISTEN" })
	v := home.Start()
	link := phonetest.Link(v)
	url := link.Get("url").Str
	plain, secret, _ := strings.Cut(url, "/#pair=")
	if plain != "http://"+laptopIP+":7800" {
		t.Fatalf("the link is %s", url)
	}
	if shown, _ := v.CLI("pair"); !strings.Contains(shown, "█") || !strings.Contains(shown, link.Get("fingerprint").Str[:47]) {
		t.Fatalf("voxa pair printed %s", shown)
	}

	// Plain HTTP offers the network the certificate, and nothing of the app.
	visitor := phonetest.Stranger(t, plain, nil)
	_, root := visitor.Request("/voxa.crt", nil)
	fingerprint := fmt.Sprintf("% X", sha256.Sum256([]byte(root)))
	if fingerprint != link.Get("fingerprint").Str {
		t.Fatalf("the certificate is %s, and the laptop shows %s", fingerprint, link.Get("fingerprint"))
	}
	_, key, _ := strings.Cut(link.Get("local_url").Str, "key=")
	for _, host := range []string{"", "localhost:7800", "127.0.0.1:7800", "example.com"} {
		visitor.Header.Set("Host", host)
		for path, form := range map[string]any{"/ws/pair": args{"secret": secret}, "/ws/pair/local?key=" + key: nil, "/app/main.js": nil, "/ws": nil} {
			if status, _ := visitor.Request(path, form); status < http.StatusBadRequest {
				t.Errorf("plain HTTP gave %d for %s as %q", status, path, host)
			}
		}
	}

	hosts := map[string]string{"*.local": laptopIP, laptopIP: laptopIP}
	t.Run("before the certificate is trusted", func(t *testing.T) {
		p := browsertest.Open(t, browsertest.Options{Hosts: hosts, UserAgent: browsertest.IPhone})
		p.Go(url)
		p.See("Certificate Trust Settings", fingerprint[:23])
		p.Until(`performance.getEntriesByType("resource").some(({ name }) => name.startsWith("http://voxa-"))`)
		p.See("Waiting for this phone to trust it")
		p.Shot("setup-iphone")
		p.Tap("Android")
		p.See("CA certificate")
		p.Shot("setup-android")
		if browsertest.Shooting() {
			p.Run(`localStorage.language = '"ar"'`)
			p.Reload()
			p.See(fingerprint[:23])
			p.Shot("setup-ar")
		}
	})

	p := browsertest.Open(t, browsertest.Options{Hosts: hosts, UserAgent: browsertest.IPhone, Trust: [][]byte{[]byte(root)}})
	p.Go(url)
	p.Confirm(v)
	name := browsertest.Eval[string](p, "location.hostname")
	p.Until(`isSecureContext && navigator.mediaDevices && navigator.serviceWorker.controller && !location.hash`)
	if problems := p.InstallProblems(); len(problems) > 0 {
		t.Errorf("the app cannot be installed: %v", problems)
	}
	browsertest.TypedJob(p, v)

	// A Home Screen app begins with nothing stored, at the manifest's address.
	start := browsertest.Eval[string](p, `fetch("/manifest.webmanifest").then((r) => r.json()).then((m) => m.start_url)`)
	p.ForgetSite()
	p.Run(fmt.Sprintf("history.replaceState(null, '', %q)", start))
	p.Reload()
	p.Online()
	if devices, _ := v.CLI("devices"); !strings.Contains(devices, "iPhone (Home Screen)") {
		t.Fatalf("the devices are:\n%s", devices)
	}

	// Avahi starts after the announcements, so only an answer to its own query can tell it the address.
	network.startAvahi()
	network.learns(laptopIP, "avahi-resolve", "-4", "--name", name)
	found := network.learns(name+";"+laptopIP+";7800", "avahi-browse", "--resolve", "--terminate", "--parsable", "_voxa._tcp")
	if !strings.HasSuffix(strings.TrimSpace(found), `;"path=/"`) {
		t.Errorf("the service says more than it should: %s", found)
	}

	// Its cache holds the old address for two minutes, unless the move is announced.
	network.configure("address del " + laptopIP + "/24 dev en0")
	network.configure("address add " + movedIP + "/24 dev en0")
	network.learns(movedIP, "avahi-resolve", "-4", "--name", name)
	if url := phonetest.Link(v).Get("url").Str; !strings.Contains(url, movedIP) {
		t.Errorf("after the move the link is %s", url)
	}

	// A restart keeps the certificate, and one address in the settings still leaves the local link working.
	v.Stop()
	home.Setenv("VOXA_LISTEN=" + movedIP + ":7801")
	v = home.Start()
	phonetest.Pair(v).Connect()
	if _, again := phonetest.Stranger(t, "http://"+movedIP+":7801", nil).Request("/voxa.crt", nil); again != root {
		t.Error("a restart changed the certificate")
	}
}
