-- Changes nothing. Like every script, it fails on another format.
return nowText
