package agones

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

const (
	readyPath    = "/ready"
	allocatePath = "/allocate"
	shutdownPath = "/shutdown"
	healthPath   = "/health"

	requestTimeout = 2 * time.Second
	maxAnswer      = 4 << 20 // more than Kubernetes lets an object have
)

// client makes the requests of the SDK's REST protocol.
type client struct {
	base string
	http *http.Client
}

func newClient(base string) *client {
	// A transport of its own has no proxy, and is not one that the program has changed.
	return &client{base, &http.Client{Transport: &http.Transport{}, Timeout: requestTimeout}}
}

// post sends an empty object, since the sidecar refuses a ping with no body.
func (c *client) post(ctx context.Context, path string) error {
	_, err := c.do(ctx, http.MethodPost, path, []byte("{}"))
	return err
}

// counter has its numbers as strings, which is how the protocol writes those of 64 bits.
type counter struct {
	Count    int `json:"count,string"`
	Capacity int `json:"capacity,string"`
}

// setCounter sets, and never adds, so that it does no harm twice.
func (c *client) setCounter(ctx context.Context, name string, to counter) error {
	body, _ := json.Marshal(to) // cannot fail
	_, err := c.do(ctx, http.MethodPatch, "/v1beta1/counters/"+url.PathEscape(name), body)
	return err
}

func (c *client) gameServer(ctx context.Context) (GameServer, error) {
	body, err := c.do(ctx, http.MethodGet, "/gameserver", nil)
	if err != nil {
		return GameServer{}, err
	}
	var answer struct {
		Meta struct {
			Name                string
			Labels, Annotations map[string]string
		} `json:"object_meta"`
		Status struct {
			State, Address string
			Ports          []struct {
				Name string
				Port int
			}
		}
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return GameServer{}, fmt.Errorf("the answer is not a GameServer: %w", err)
	}
	g := GameServer{
		Name: answer.Meta.Name, Labels: answer.Meta.Labels, Annotations: answer.Meta.Annotations,
		State: answer.Status.State, Address: answer.Status.Address, Ports: map[string]int{},
	}
	for _, p := range answer.Status.Ports {
		g.Ports[p.Name] = p.Port
	}
	return g, nil
}

func (c *client) do(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: the sidecar answered %d: %.300s", method, path, response.StatusCode, answer)
	}
	return answer, err
}
