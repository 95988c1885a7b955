package lan

import (
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/miekg/dns"
	"golang.org/x/net/ipv4"
)

// From RFC 6762.
const (
	mdnsPort   = 5353
	addressTTL = 120
	legacyTTL  = 10
	// topBit of a class asks for a unicast reply in a question, and flushes caches in an answer.
	topBit = 1 << 15
)

// answerAddresses answers plain address queries for name, which zeroconf ignores and a browser depends on.
func answerAddresses(name string, list []network) (stop func()) {
	group := &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: mdnsPort}
	socket, err := net.ListenUDP("udp4", group) // for a multicast address Go shares the port
	if err != nil {
		slog.Warn("cannot answer for "+name+"; allow Voxa to use the local network", "error", err)
		return func() {}
	}
	conn := ipv4.NewPacketConn(socket)
	_ = conn.SetControlMessage(ipv4.FlagInterface, true)
	_ = conn.SetMulticastTTL(255)
	for _, n := range list {
		_ = conn.JoinGroup(&n.Interface, group) // an interface with no IPv4 refuses
	}
	go func() {
		packet := make([]byte, 9000)
		for {
			size, control, from, err := conn.ReadFrom(packet)
			if err != nil {
				return
			}
			i := slices.IndexFunc(list, func(n network) bool { return control != nil && n.Index == control.IfIndex })
			if i < 0 {
				continue
			}
			asker := from.(*net.UDPAddr)
			legacy := asker.Port != mdnsPort
			reply := addressReply(packet[:size], name, list[i].addresses, legacy)
			switch {
			case reply == nil:
			case !legacy:
				_ = conn.SetMulticastInterface(&list[i].Interface)
				_, _ = conn.WriteTo(reply, nil, group)
			case nearby(asker.AddrPort().Addr()):
				_, _ = conn.WriteTo(reply, nil, asker)
			}
		}
	}()
	return func() { _ = conn.Close() }
}

// addressReply answers a packet, or returns nil when it does not ask for name. A legacy
// asker, such as Android's resolver, is a plain DNS client and gets a plain DNS reply.
func addressReply(packet []byte, name string, addresses []netip.Addr, legacy bool) []byte {
	var query dns.Msg
	if query.Unpack(packet) != nil || query.Response {
		return nil
	}
	asked := slices.IndexFunc(query.Question, func(q dns.Question) bool {
		return strings.EqualFold(q.Name, name+".") && slices.Contains([]uint16{dns.TypeA, dns.TypeAAAA, dns.TypeANY}, q.Qtype)
	})
	if asked < 0 {
		return nil
	}
	reply := dns.Msg{Response: true, Authoritative: true}
	header := dns.RR_Header{Name: name + ".", Class: dns.ClassINET | topBit, Ttl: addressTTL}
	if legacy {
		reply.Id, reply.Question = query.Id, query.Question
		header.Class, header.Ttl = dns.ClassINET, legacyTTL
	}
	var kinds []uint16
	for _, address := range addresses {
		var record dns.RR = &dns.A{Hdr: header, A: address.AsSlice()}
		kind := dns.TypeA
		if address.Is6() {
			record, kind = &dns.AAAA{Hdr: header, AAAA: address.AsSlice()}, dns.TypeAAAA
		}
		record.Header().Rrtype, kinds = kind, append(kinds, kind)
		if wanted := query.Question[asked].Qtype; !legacy || wanted == kind || wanted == dns.TypeANY {
			reply.Answer = append(reply.Answer, record)
		}
	}
	if !legacy {
		// Saying which kinds exist spares an iPhone five seconds of waiting for the other.
		slices.Sort(kinds)
		header.Rrtype = dns.TypeNSEC
		reply.Extra = []dns.RR{&dns.NSEC{Hdr: header, NextDomain: header.Name, TypeBitMap: slices.Compact(kinds)}}
	}
	data, _ := reply.Pack()
	return data
}
