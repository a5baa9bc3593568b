package pipeline

import (
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/grok"
)

// Rules are the ready ones of redact.
func Rules() []string { return []string{"email", "card", "bearer"} }

func readyFinders(rules []string) (finders []finder, err error) {
	for _, rule := range rules {
		var pattern *grok.Pattern
		switch rule {
		case "email":
			pattern, err = grok.CompileRegexp(`[\pL\pN_%+-][\pL\pN._%+'-]*(?:@|%40)[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}`)
			finders = append(finders, func(m *grok.Matcher, text string) [][]int {
				if !strings.Contains(text, "@") && !strings.Contains(text, "%40") {
					return nil
				}
				return m.Spans(pattern, text)
			})
		case "bearer":
			pattern, err = grok.CompileRegexp(`(?i:bearer)(?:[ \t+]+|%20)(?:[\w.~+/:-]|\\/|%2[BbFf]){6,}=*`)
			finders = append(finders, func(m *grok.Matcher, text string) [][]int {
				spans := m.Spans(pattern, text)
				for _, span := range spans {
					token := strings.TrimPrefix(strings.TrimLeft(text[span[0]+len("bearer"):span[1]], " \t+"), "%20")
					span[0] = span[1] - len(token)
				}
				return spans
			})
		case "card":
			finders = append(finders, findCards)
		default:
			err = fault.InField("rules", "The rule %.40q is not known. Use %s.", rule, strings.Join(Rules(), ", "))
		}
		if err != nil {
			return nil, err
		}
	}
	return finders, nil
}

func findCards(_ *grok.Matcher, text string) (spans [][]int) {
	for at := 0; at+fewestCardDigits <= len(text); at++ {
		if c := text[at]; c >= '2' && c <= '6' && endsWord(text[:at]) {
			if length := cardLength(text[at:]); length > 0 {
				spans, at = append(spans, []int{at, at + length}), at+length
			}
		}
	}
	return spans
}

// endsWord also knows the escapes of a quoted value and of a URL, such as \n and %3D, which end in a letter or a digit.
func endsWord(text string) bool {
	n := len(text)
	return n == 0 || !isAlphanumeric(text[n-1]) || n > 1 && text[n-2] == '\\' || n > 2 && text[n-3] == '%'
}

const fewestCardDigits, mostCardDigits = 13, 19

// cardLength is that of the longest card number that text starts with, whole or in groups of four or more digits, or 0.
func cardLength(text string) (length int) {
	digits := make([]byte, 0, mostCardDigits+1)
	for at := 0; ; at++ {
		group := 0
		for ; at < len(text) && text[at] >= '0' && text[at] <= '9' && len(digits) <= mostCardDigits; at++ {
			digits, group = append(digits, text[at]-'0'), group+1
		}
		if group > 0 && (at == len(text) || !isAlphanumeric(text[at])) && isCard(digits) {
			length = at
		}
		switch {
		case group >= 4 && strings.HasPrefix(text[at:], "%20"):
			at += len("20")
		case group < 4 || at == len(text) || strings.IndexByte(" -+", text[at]) < 0:
			return length
		}
	}
}

// isCard checks the length and the Luhn sum. What starts with 20 or 21 is more likely a date.
func isCard(digits []byte) bool {
	if len(digits) < fewestCardDigits || len(digits) > mostCardDigits || digits[0] == 2 && digits[1] < 2 {
		return false
	}
	sum := 0
	for i, digit := range digits {
		if (len(digits)-i)%2 == 0 {
			digit = digit*2%10 + digit/5
		}
		sum += int(digit)
	}
	return sum%10 == 0
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }
