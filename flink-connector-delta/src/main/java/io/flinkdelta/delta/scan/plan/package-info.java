/** Lists the files of a scan, skips those that the filter rules out, and turns the rest into slices. */
package io.flinkdelta.delta.scan.plan;
