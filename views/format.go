package views

import (
	"strings"

	"github.com/logbay/logbay/models"
)

func displayName(user models.User) string {
	if user.Name != "" {
		return user.Name
	}
	return user.Email
}

func initial(user models.User) string {
	for _, first := range displayName(user) {
		return strings.ToUpper(string(first))
	}
	return ""
}
