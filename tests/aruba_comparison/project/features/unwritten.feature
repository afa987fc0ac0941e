Feature: No scenario yet
