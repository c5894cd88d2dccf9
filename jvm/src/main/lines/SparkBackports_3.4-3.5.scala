package org.apache.spark.sql

package object flashover extends dev.flashover.Backports
