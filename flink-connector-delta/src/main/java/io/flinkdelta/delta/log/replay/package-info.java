/** Replays log files, to find a version's metadata and its live files. */
package io.flinkdelta.delta.log.replay;
