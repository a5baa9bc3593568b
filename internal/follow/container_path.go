package follow

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// describeContainer returns a container's name and fields, from the path that matched and from the one that it links to.
func describeContainer(paths ...string) (name string, fields [][2]string) {
	podFolder := regexp.MustCompile(`/([^/_]+)_([^/_]+)_[^/_]+/([^/]+)/\d+\.log[^/]*$`)
	// The name of such a link is cut at 255 bytes, so its id may be short.
	podLink := regexp.MustCompile(`/([^/_]+)_([^/_]+)_([^/_]+)-[0-9a-f]+\.log$`)
	for _, path := range paths {
		var namespace, pod string
		if found := podFolder.FindStringSubmatch(path); found != nil {
			namespace, pod, name = found[1], found[2], found[3]
		} else if found := podLink.FindStringSubmatch(path); found != nil {
			pod, namespace, name = found[1], found[2], found[3]
		} else {
			continue
		}
		return name, [][2]string{{"kubernetes.namespace_name", namespace}, {"kubernetes.pod_name", pod}, {"kubernetes.container_name", name}}
	}
	return describeDocker(paths[len(paths)-1])
}

func describeDocker(path string) (name string, fields [][2]string) {
	folder := filepath.Dir(path)
	id := filepath.Base(folder)
	if !strings.HasPrefix(filepath.Base(path), id+"-json.log") {
		return "", nil
	}
	var container struct{ Name string }
	if text, err := os.ReadFile(filepath.Join(folder, "config.v2.json")); err == nil {
		_ = json.Unmarshal(text, &container) // the short id then stands for the name
	}
	if name = strings.TrimPrefix(container.Name, "/"); name == "" {
		return id[:min(len(id), 12)], [][2]string{{"container_id", id}}
	}
	return name, [][2]string{{"container_id", id}, {"container_name", name}}
}
