package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

const browserPatience = 20 * time.Second

// browser is a Chromium of one test's own. Any script error or refusal by the
// Content-Security-Policy fails that test.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	// The shell is the same browser without its windows, and takes a fraction of the time.
	path, err := exec.LookPath("chromium-headless-shell")
	if err != nil {
		path, err = exec.LookPath("chromium")
	}
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("chromium is not on the PATH")
	} else if err != nil {
		t.Skip("chromium is not on the PATH; install it to run the browser tests")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1400, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root it starts in no other way
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)

	console, watched := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(watched)
		for message, err := range console {
			if err != nil {
				return
			}
			// A refused form answers 4xx on purpose, which Chromium logs too. A missing script or style is no such case.
			expected := message.Source == "network" && !strings.Contains(message.URL, "/static/")
			if message.IsException() || message.Type == chromedp.ConsoleError && !expected {
				t.Errorf("browser console: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		stop()
		stopAllocator()
		<-watched
	})
	require.NoError(t, chromedp.Do(ctx), "start chromium")
	return &browser{t: t, ctx: ctx}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, browserPatience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatalf("%v\n%s", err, b.describe())
	}
}

func (b *browser) open(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate(url))
}

// signIn opens url, which must ask for a password, and ends on the page that it names.
func (b *browser) signIn(url, email, password string) {
	b.t.Helper()
	b.open(url)
	b.fill("#email", email)
	b.fill("#password", password)
	b.follow("main button")
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// follow clicks a link or a form's button, and waits for the page that it loads.
func (b *browser) follow(selector string) {
	b.t.Helper()
	b.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.RunResponse(ctx, chromedp.Click(chromedp.CSS(selector)))
		return err
	}))
}

// fill types text over whatever an input holds.
func (b *browser) fill(selector, text string) {
	b.t.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS(selector)))
	evaluate[any](b, fmt.Sprintf(`document.querySelector(%s).value = ""`, jsString(selector)))
	b.do(chromedp.Focus(chromedp.CSS(selector)))
	b.typeKeys(text)
}

// typeKeys sends each character with its key, as a keyboard does. chromedp sends the two
// apart, so that a character arrives even if the page has prevented it.
func (b *browser) typeKeys(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *event)
			require.NoError(b.t, err)
		}
	}
}

// drop drags files from the desktop onto the middle of the window.
func (b *browser) drop(paths ...string) {
	b.t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 700, Y: 400, Data: data})
		require.NoError(b.t, err)
	}
}

func (b *browser) setZone(name string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: name})
	require.NoError(b.t, err)
}

// disableScripts turns the pages' JavaScript off. The test's own expressions still run.
func (b *browser) disableScripts() {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	require.NoError(b.t, err)
}

// waitFor waits until the page has loaded and a JavaScript expression is true. It outlasts navigations.
func (b *browser) waitFor(expression string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, browserPatience)
	defer cancel()
	for {
		ok, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+`)`))
		if err == nil && ok {
			return
		}
		if ctx.Err() != nil {
			b.t.Fatalf("never true: %s\n%s", expression, b.describe())
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// waitForText waits until some element that matches selector shows text.
func (b *browser) waitForText(selector, text string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf(`[...document.querySelectorAll(%s)].some(e => e.checkVisibility() && e.innerText.includes(%s))`,
		jsString(selector), jsString(text)))
}

func (b *browser) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, fmt.Sprintf(`document.querySelector(%s).innerText`, jsString(selector)))
}

func (b *browser) location() *url.URL {
	b.t.Helper()
	address, err := url.Parse(evaluate[string](b, "location.href"))
	require.NoError(b.t, err)
	return address
}

func evaluate[T any](b *browser, expression string) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, browserPatience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(b.t, err, expression)
	return value
}

// describe says what the browser shows, for the message of a failed test.
func (b *browser) describe() string {
	ctx, cancel := context.WithTimeout(b.ctx, 5*time.Second)
	defer cancel()
	page, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText.slice(0, 2000)`))
	return page
}

func jsString(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
