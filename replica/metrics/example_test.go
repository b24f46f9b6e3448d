package metrics_test

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/biota/biota/replica/host"
	"github.com/biota/biota/replica/metrics"
	"github.com/biota/biota/transport/simnet"
)

func ExampleNewCollector() {
	rooms := host.New(simnet.New(1).Join("server"), host.Config{})
	prometheus.MustRegister(metrics.NewCollector(rooms))
	http.Handle("/metrics", promhttp.Handler())
}
