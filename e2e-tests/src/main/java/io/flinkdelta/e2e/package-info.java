/** A local Flink cluster of separate processes, and the quickstart that runs on it. */
package io.flinkdelta.e2e;
