package e2e_test

import (
	"os"

	"github.com/stretchr/testify/assert"
)

const axeScript = "../node_modules/axe-core/axe.min.js"

// checkAccessibility fails the test on any serious or critical finding of axe-core in what the browser shows now.
func (b *browser) checkAccessibility() {
	b.t.Helper()
	assert.Empty(b.t, b.accessibilityFindings(), b.location().RequestURI())
}

// accessibilityFindings looks at the light theme and then, for the rules that depend on colour, at the dark one.
func (b *browser) accessibilityFindings() (findings []string) {
	b.t.Helper()
	script, err := os.ReadFile(axeScript)
	if err != nil && os.Getenv("CI") == "true" {
		b.t.Fatal(err)
	} else if err != nil {
		b.t.Skip("axe-core is not installed; run the tests with make test, or run npm ci")
	}
	// What is loading fades, and would fail for its contrast.
	b.waitFor(`![...document.querySelectorAll("[aria-busy=true]")].some((e) => e.checkVisibility())`)
	if !evaluate[bool](b, `"axe" in window`) {
		evaluate[any](b, string(script)+";null")
	}
	for _, pass := range []struct{ theme, rules string }{{"light", `undefined`}, {"dark", `["color-contrast", "link-in-text-block"]`}} {
		findings = append(findings, evaluate[[]string](b, `(async (theme, runOnly) => {
			const { dataset } = document.documentElement, before = dataset.theme;
			dataset.theme = theme;
			for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
			const { violations } = await axe.run({ resultTypes: ["violations"], preload: false, ...(runOnly && { runOnly }) });
			dataset.theme = before;
			return violations.filter(({ impact }) => impact === "serious" || impact === "critical").flatMap(({ id, nodes }) =>
				nodes.slice(0, 3).map((node) => theme + ": " + id + " at " + node.target + ": " + node.failureSummary));
		})(`+jsString(pass.theme)+`, `+pass.rules+`)`)...)
	}
	return findings
}
