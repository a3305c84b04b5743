/** Commands for the people who operate a job. */
package io.flinkdelta.tool;
