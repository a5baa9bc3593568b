package web

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/static"
)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func secureHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set(echo.HeaderContentSecurityPolicy, contentSecurityPolicy)
		header.Set(echo.HeaderXContentTypeOptions, "nosniff")
		// Addresses hold searches and the setup token.
		header.Set(echo.HeaderReferrerPolicy, "same-origin")
		if !strings.HasPrefix(c.Path(), static.Prefix) {
			header.Set(echo.HeaderCacheControl, "no-store")
		}
		return next(c)
	}
}

// refuseOtherSites stops another site from making a browser change anything here, signing in included.
func refuseOtherSites(publicURL *url.URL) echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	if publicURL != nil {
		// A proxy may rewrite Host. An address that is no origin is simply not trusted.
		_ = protection.AddTrustedOrigin(publicURL.Scheme + "://" + publicURL.Host)
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if err := protection.Check(c.Request()); err != nil {
				return fault.Wrap(err, fault.Forbidden, "This request came from another site, so it was refused. "+
					"If Logbay is behind a proxy, start it with --public-url set to the address in your browser.")
			}
			return next(c)
		}
	}
}

// clientAddress believes X-Forwarded-For only as far as trusted proxies wrote it.
func clientAddress(trusted []netip.Prefix) echo.IPExtractor {
	options := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, prefix := range trusted {
		options = append(options, echo.TrustIPRange(&net.IPNet{
			IP: prefix.Addr().AsSlice(), Mask: net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen()),
		}))
	}
	return echo.ExtractIPFromXFFHeader(options...)
}
