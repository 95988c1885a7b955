package lan

import (
	"crypto/ecdsa"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/miekg/dns"

	"voxa/core/store"
	"voxa/core/voxatest"
)

const name = "voxa-ab12cd.local"

func openStore(t *testing.T) *store.Store {
	st, err := store.Open(filepath.Join(t.TempDir(), "voxa.db"))
	voxatest.Must(t, err)
	t.Cleanup(func() { _ = st.Close() })
	return st
}

func parse(t *testing.T, der []byte) *x509.Certificate {
	certificate, err := x509.ParseCertificate(der)
	voxatest.Must(t, err)
	return certificate
}

func TestAuthorityServesOneNameForTenYears(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Now()
	a, err := NewAuthority(name, now)
	voxatest.Must(t, err)
	root, roots := parse(t, a.Root), x509.NewCertPool()
	roots.AddCert(root)
	for at := now; at.Before(now.AddDate(10, 0, 0)); at = at.Add(20 * day) {
		leaf := parse(t, a.leafAt(at))
		for _, skew := range []time.Duration{-13 * day, 13 * day} {
			if _, err := leaf.Verify(x509.VerifyOptions{DNSName: name, Roots: roots, CurrentTime: at.Add(skew)}); err != nil {
				t.Fatalf("at %s, on a clock that is %s off: %v", at, skew, err)
			}
		}
		if leaf.NotAfter.Sub(leaf.NotBefore) > 825*day || leaf.IsCA {
			t.Fatalf("Apple would refuse the certificate at %s", at)
		}
	}
	if !root.PermittedDNSDomainsCritical || len(root.PermittedDNSDomains) != 1 || root.PermittedDNSDomains[0] != name || len(root.ExcludedIPRanges) != 2 {
		t.Errorf("the root permits %v and excludes %v", root.PermittedDNSDomains, root.ExcludedIPRanges)
	}
	key, err := x509.ParsePKCS8PrivateKey(a.Key)
	if voxatest.Must(t, err); key.(*ecdsa.PrivateKey).PublicKey.Equal(root.PublicKey) {
		t.Error("the key that is kept can sign for the root")
	}
}

func TestCertificatesAreRenewedWithoutARestart(t *testing.T) {
	st := openStore(t)
	synctest.Test(t, func(t *testing.T) {
		a, err := LoadAuthority(st, name)
		voxatest.Must(t, err)
		config, err := a.TLS()
		voxatest.Must(t, err)
		roots, served := x509.NewCertPool(), map[string]bool{}
		roots.AddCert(parse(t, a.Root))
		for range 11 * 4 {
			phoneEnd, laptopEnd := net.Pipe()
			go func() { _ = tls.Server(laptopEnd, config).Handshake() }()
			phone := tls.Client(phoneEnd, &tls.Config{ServerName: name, RootCAs: roots})
			err := phone.Handshake()
			if _ = phoneEnd.Close(); err != nil {
				t.Fatalf("at %s: %v", time.Now(), err)
			}
			served[phone.ConnectionState().PeerCertificates[0].SerialNumber.String()] = true
			time.Sleep(91 * 24 * time.Hour)
		}
		again, err := LoadAuthority(st, name)
		if voxatest.Must(t, err); len(served) != leafCount || again.Fingerprint() != a.Fingerprint() {
			t.Fatalf("%d certificates were served, and the root went from %s to %s", len(served), a.Fingerprint(), again.Fingerprint())
		}
	})
}

func TestAuthorityIsKeptUntilItRunsOut(t *testing.T) {
	st := openStore(t)
	old, err := NewAuthority(name, time.Now().AddDate(-12, 0, 0))
	voxatest.Must(t, err)
	voxatest.Must(t, store.NewBucket[*Authority](st, "authority").Put("local", old))
	first, err := LoadAuthority(st, name)
	voxatest.Must(t, err)
	second, err := LoadAuthority(st, name)
	if voxatest.Must(t, err); first.Fingerprint() == old.Fingerprint() || second.Fingerprint() != first.Fingerprint() {
		t.Fatalf("the fingerprints are %s, %s and %s", old.Fingerprint(), first.Fingerprint(), second.Fingerprint())
	}
}

func TestLoopbackOpensNothingElseAndABusyPortIsExplained(t *testing.T) {
	st := openStore(t)
	port, err := Open(netip.MustParseAddrPort("127.0.0.1:0"), st, "ab12cd")
	voxatest.Must(t, err)
	defer port.Listeners[0].Close()
	if port.Advertise(t.Context()); len(port.Listeners) != 1 || port.Authority != nil || port.PlainOrigin() != "" {
		t.Fatalf("the port is %+v", port)
	}
	if _, err := Open(port.address, st, "ab12cd"); err == nil || !strings.Contains(err.Error(), "is in use; stop the program") {
		t.Fatalf("a second Open gave %v", err)
	}
}

func TestBestAddress(t *testing.T) {
	on := func(name string, addresses ...string) network {
		n := network{Name: name}
		for _, address := range addresses {
			n.addresses = append(n.addresses, netip.MustParseAddr(address))
		}
		return n
	}
	for want, list := range map[string][]network{
		"192.168.1.9": {on("bridge100", "192.168.64.1"), on("en5", "169.254.3.3"), on("en0", "2001:db8::9", "192.168.1.9")},
		"2001:db8::9": {on("docker0", "172.17.0.1"), on("wlan0", "2001:db8::9")},
		"172.20.0.2":  {on("usb0", "172.20.0.2")},
	} {
		if got, _ := bestAddress(list); got.String() != want {
			t.Errorf("chose %s, want %s", got, want)
		}
	}
	if nearby(netip.MustParseAddr("2001:db8::1")) || nearby(netip.MustParseAddr("203.0.113.9")) || !nearby(netip.MustParseAddr("::ffff:10.1.2.3")) {
		t.Error("the internet and the local network are not told apart")
	}
}

func query(name string, kind uint16) []byte {
	question := new(dns.Msg).SetQuestion(name+".", kind)
	question.Id = 7
	packet, _ := question.Pack()
	return packet
}

var addresses = []netip.Addr{netip.MustParseAddr("192.168.1.9")}

func TestAddressReplies(t *testing.T) {
	var multicast, legacy dns.Msg
	voxatest.Must(t, multicast.Unpack(addressReply(query(strings.ToUpper(name), dns.TypeAAAA), name, addresses, false)))
	if kinds := multicast.Extra[0].(*dns.NSEC).TypeBitMap; multicast.Id != 0 || len(multicast.Question) != 0 || len(kinds) != 1 || kinds[0] != dns.TypeA {
		t.Errorf("the multicast reply is %s", &multicast)
	}
	voxatest.Must(t, legacy.Unpack(addressReply(query(name, dns.TypeA), name, addresses, true)))
	if a := legacy.Answer[0].(*dns.A); legacy.Id != 7 || len(legacy.Question) != 1 || a.A.String() != "192.168.1.9" || a.Hdr.Class != dns.ClassINET {
		t.Errorf("the legacy reply is %s", &legacy)
	}
	for _, packet := range [][]byte{query("printer.local", dns.TypeA), query(name, dns.TypeTXT), {1, 2, 3}, addressReply(query(name, dns.TypeA), name, addresses, true)} {
		if addressReply(packet, name, addresses, false) != nil {
			t.Errorf("%q was answered", packet)
		}
	}
}
