-- Every time that copy.lua compares comes from this script on the default queue, and so from one clock.
return now
