/** The binary form of planned files, in stored state and in temporary files. */
package io.flinkdelta.delta.scan.serde;
